//! The mode browser's panel: what a mode is, its options, the player's standing, and the ways to start it.

use bevy::prelude::*;

use super::{Launcher, Shelf, Workbench, cards::click_id, id_of};
use crate::{
    client::{
        base::{Jobs, MenuPage},
        files::Entry,
        play::Mode,
        screens::{
            captions::result_of,
            cycle,
            menu::preview::broken_panel,
            plots::{curve_plot, history_plot},
        },
        studio::OpenStudio,
        ui::{El, Ui, figure_text, width_of},
    },
    rules::{Medal, Ranking, Rules},
    store::Table,
};

const STAR: &str = "panel:star";
const LEVEL: &str = "panel:level";
const PLAY: &str = "panel:play";
const PRACTISE: &str = "panel:practise";
const DRILL: &str = "panel:drill";
const CUSTOMISE: &str = "panel:customise";
const ROW: f32 = 34.0;
const RUNS_PLOTTED: usize = 30;

/// One of a mode's options, and where its choice stands.
struct Setting<'a> {
    id: String,
    name: &'a str,
    choices: Vec<&'a str>,
    chosen: usize,
}

fn settings<'a>(shelf: &Shelf, mode: &'a Entry) -> Vec<Setting<'a>> {
    let options = mode.rules.iter().flat_map(|rules| &rules.ruleset().options.0.0);
    let settings = options.map(|(name, choices)| {
        let wanted = shelf.notes.choices.get(&mode.name).and_then(|own| own.get(name));
        let chosen = choices.0.iter().position(|(choice, _)| Some(choice) == wanted).unwrap_or(choices.usual());
        let choices = choices.0.iter().map(|(choice, _)| choice.as_str()).collect();
        Setting { id: format!("panel:option:{name}"), name, choices, chosen }
    });
    settings.collect()
}

pub(super) fn has_focus(ui: &Ui) -> bool {
    ui.focus.current().starts_with("panel:")
}

pub(super) fn act(
    ui: &mut Ui,
    shelf: &mut Shelf,
    mode: &Entry,
    launcher: &mut Launcher,
    workbench: &mut Workbench,
    jobs: &Jobs,
) {
    let settings = settings(shelf, mode);
    for Setting { id, name, choices, chosen } in settings.iter().filter(|setting| ui.focus.adjusted(&setting.id) != 0) {
        shelf.notes.choose(jobs, mode, name, choices[cycle(*chosen, ui.focus.adjusted(id), choices.len())]);
    }
    let rules = shelf.chosen(mode).rules.ok();
    let has_levels = rules.as_ref().is_some_and(|rules| shelf.start_level(rules).is_some());
    let steppers: Vec<String> =
        settings.into_iter().map(|own| own.id).chain(has_levels.then(|| LEVEL.into())).collect();
    let is_typing = ui.focus.is_typing();
    if !is_typing && !has_focus(ui) && mode.rules.is_ok() {
        ui.confirm_hint("hint.play");
        if ui.shortcut("KeyO", "Start", "modes.options") {
            ui.focus.set(steppers.first().map_or(PLAY, String::as_str));
        }
    }
    if has_focus(ui) {
        [STAR.into()].into_iter().chain(steppers).chain([PLAY.into()]).for_each(|id| ui.focus.add_row([id]));
        ui.focus.add_row([PRACTISE, DRILL, CUSTOMISE].map(String::from));
        ui.confirm_hint(if ui.focus.has(STAR) || [PRACTISE, DRILL, CUSTOMISE].contains(&ui.focus.current()) {
            "hint.select"
        } else {
            "hint.play"
        });
    }
    if !is_typing && !ui.uses_pad && ui.shortcut("KeyF", "", "modes.favourite") || ui.focus.pressed(STAR) {
        shelf.notes.flip_favourite(jobs, mode);
    }
    if !is_typing && !ui.uses_pad && ui.shortcut("KeyS", "", "menu.studio") {
        launcher.studio.write(OpenStudio(mode.name.clone()));
    }
    let Some(rules) = rules else { return };
    shelf.step_start_level(&rules, ui.focus.adjusted(LEVEL));
    let (focus, id, level) = (&ui.focus, id_of(mode), shelf.start_level(&rules));
    let is_on_stepper = focus.current().starts_with("panel:option") || focus.has(LEVEL);
    let is_confirmed = focus.confirmed(&id) || is_on_stepper && focus.confirmed(focus.current());
    let asked = [
        (is_confirmed || focus.pressed(PLAY) || focus.clicked(&click_id(&id)).is_some(), Mode::Ranked),
        (focus.pressed(PRACTISE) || focus.key("KeyP") || focus.key("West"), Mode::Practice),
        (focus.pressed(DRILL) || focus.key("KeyD") || focus.key("North"), Mode::Drill),
    ];
    if let Some((_, way)) = asked.into_iter().find(|(is_asked, _)| *is_asked) {
        launcher.start(&rules, level, way);
    } else if focus.pressed(CUSTOMISE) || focus.key("KeyC") {
        workbench.begin(ui, &rules);
        launcher.navigator.open(MenuPage::Customise);
    } else if !is_typing && ui.shortcut("KeyV", "Select", "hint.paste") {
        launcher.practise_pasted_board(&rules, level);
    }
}

pub(super) fn panel(ui: &Ui, shelf: &Shelf, mode: &Entry, size: Vec2) -> El {
    let (entry, inner) = (shelf.chosen(mode), size - Vec2::new(48.0, 40.0));
    let stepper = |id: &str, name: &str, value: String| {
        let name = ui.inked(id, name, 16.0, ui.inks(id).0).within(inner.x - 190.0);
        let row = ui.bar(id, ROW).padding(12.0, 0.0).child(name).child(ui.stepper(id, value, 96.0));
        if ui.focus.has(id) { row } else { row.fill(ui.look.well) }
    };
    let of_option =
        |own: &Setting| stepper(&own.id, &ui.option_name(own.name), ui.choice_name(own.choices[own.chosen]));
    let mut steppers: Vec<El> = settings(shelf, mode).iter().map(of_option).collect();
    let rules = match &entry.rules {
        Ok(rules) => rules,
        Err(error) => return broken_panel(ui, &entry.name, error, size).children(steppers),
    };
    let level = shelf.start_level(rules);
    steppers.extend(level.map(|level| stepper(LEVEL, &ui.say("modes.start-level"), level.to_string())));
    let (empty, about) = (Table::default(), rules.ruleset().about.get(&ui.words.code).unwrap_or_default());
    let table = shelf.table(&entry).unwrap_or(&empty);

    // What there is no room for is left out: the plot first, then the description, then the standing.
    let mut room = inner.y - 38.0 - 104.0 - steppers.len() as f32 * (ROW + 4.0) - 10.0;
    let mut takes = |height: f32| (room >= height).then(|| room -= height);
    let is_ranked = rules.ruleset().ranking != Ranking::Unranked && !rules.ruleset().is_match();
    let standing = is_ranked.then(|| takes(108.0)).flatten().map(|()| standing(ui, table, rules, inner.x));
    let lines = (width_of(about) * 15.0 * 1.08 / inner.x).ceil().clamp(1.0, 6.0);
    let about = takes(lines * 19.0 + 10.0)
        .map(|()| El::column(0.0).clipped().height(lines * 19.0).child(ui.paragraph(about, 15.0)));
    let plot_size = Vec2::new(inner.x, (room - 50.0).min(190.0));
    let has_history = table.history.iter().filter(|run| run.merit(rules.ruleset().ranking).is_some()).count() > 1;
    let plot = (plot_size.y >= 64.0).then(|| match has_history {
        true => history_plot(ui, table, rules, RUNS_PLOTTED, plot_size),
        false => curve_plot(ui, rules.stage(0), level, plot_size),
    });
    let panel = ui.panel().padding(24.0, 20.0).width(size.x).height(size.y);
    panel
        .child(title_row(ui, rules, shelf.notes.favourites.contains(&mode.name), inner.x))
        .children(about)
        .children((!steppers.is_empty()).then(|| El::column(4.0).rigid().children(steppers)))
        .children(standing)
        .child(El::column(0.0).grow().shrinks().padding(0.0, 8.0).children(plot))
        .child(buttons(ui, inner.x))
}

fn title_row(ui: &Ui, rules: &Rules, is_favourite: bool, width: f32) -> El {
    let ink = if is_favourite && !ui.focus.has(STAR) { ui.look.accent } else { ui.inks(STAR).1 };
    let star = ui.bar(STAR, 36.0).centred().padding(0.0, 0.0).width(36.0);
    let title = ui.text(rules.title(&ui.words.code), 28.0).bold().within(width - 44.0);
    El::row(8.0).spread().height(38.0).child(title).child(star.child(El::text(
        if is_favourite { "★" } else { "☆" },
        22.0,
        ink,
    )))
}

fn standing(ui: &Ui, table: &Table, rules: &Rules, width: f32) -> El {
    let (best, set) = (table.best.first(), rules.ruleset());
    let result = ui.text(best.map_or("–".into(), |run| result_of(run, rules)), 30.0).within(width * 0.62);
    let counted =
        set.ranking.measure().filter(|measure| !measure.is_time()).map(|measure| ui.measure_name(set, measure));
    let name = [ui.say("modes.best")].into_iter().chain(counted).collect::<Vec<_>>().join(" · ");
    let figures = El::row(12.0)
        .child(
            El::column(3.0).width(width * 0.64).child(ui.caption_of(&name).within(width * 0.64)).child(result.bold()),
        )
        .child(ui.stat("records.games", ui.text(table.games.to_string(), 30.0).within(width * 0.3)));
    let won = best.and_then(|run| run.medal(rules));
    let medal = |medal: Medal| {
        let (bar, is_won) = (set.medal_bar(medal)?, won >= Some(medal));
        let text = figure_text(set.ranking, &set.grades, bar, usize::from(bar % 1000 != 0));
        let text =
            El::text(text, 15.0, if is_won { ui.look.text } else { ui.look.dim }).bold().within(width / 3.0 - 30.0);
        Some(El::row(7.0).width(width / 3.0).child(ui.medal(medal, is_won, 18.0)).child(text))
    };
    El::column(10.0)
        .rigid()
        .padding(0.0, 4.0)
        .child(figures)
        .child(El::row(0.0).children(Medal::ALL.into_iter().filter_map(medal)))
}

fn buttons(ui: &Ui, width: f32) -> El {
    // Enter on the card plays too, so the button is lit unless another has the focus.
    let is_lit = !has_focus(ui) || ui.focus.has(PLAY);
    let (fill, ink) = if is_lit { (ui.look.accent, ui.look.on_accent) } else { (ui.look.button, ui.look.text) };
    let play = ui.bar(PLAY, 46.0).centred().fill(fill).child(El::text(ui.say("hint.play"), 19.0, ink).bold());
    let lesser = |(id, key): (&str, &str)| {
        let text = El::text(ui.say(key), 15.0, ui.inks(id).0).bold().within(width / 3.0 - 16.0);
        let button = ui.bar(id, 40.0).centred().padding(0.0, 0.0).grow().child(text);
        if ui.focus.has(id) { button } else { button.fill(ui.look.button) }
    };
    let others = [(PRACTISE, "hint.practise"), (DRILL, "modes.drill"), (CUSTOMISE, "modes.customise")];
    El::column(8.0).rigid().child(play).child(El::row(8.0).children(others.map(lesser)))
}
