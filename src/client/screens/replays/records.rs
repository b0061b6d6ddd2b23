//! The best games of each ruleset, and the way there.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::browser::{tabs, watch_stored};
use crate::{
    client::{
        base::{Jobs, MenuPage, Navigator},
        files::{Catalog, Records},
        screens::{captions::result_of, cycle, plots::history_plot},
        ui::{El, Ui, date},
    },
    rules::{Ranking, Rules},
    store::Table,
};

const RULES: &str = "records.rules";
const ROW: f32 = 42.0;

struct Page<'a> {
    rules: Rules,
    table: Option<&'a Table>,
    /// 0 for today's rules, and from 1 for those that the mode had before.
    age: usize,
}

/// The modes that have been played come first, since there are many that have not.
fn pages<'a>(catalog: &Catalog, records: &'a Records) -> Vec<Page<'a>> {
    let mut pages = Vec::new();
    for (mode, usual) in catalog.playable().filter(|(_, rules)| rules.ruleset().ranking != Ranking::Unranked) {
        for entry in records.played_variants(catalog, mode) {
            // The records of a choice that the file no longer has stay under the mode.
            let rules = entry.rules.as_ref().unwrap_or(usual);
            let present = Page { rules: rules.clone(), table: records.tables.get(&entry.fingerprint), age: 0 };
            pages.extend(entry.rules.is_ok().then_some(present));
            let earlier = (1..).zip(records.earlier_tables(&entry));
            pages.extend(earlier.map(|(age, table)| Page { rules: rules.clone(), table: Some(table), age }));
        }
    }
    let played: BTreeSet<String> = pages
        .iter()
        .filter(|page| page.table.is_some_and(|table| table.games > 0))
        .map(|page| page.rules.mode_name().into())
        .collect();
    pages.sort_by_key(|page| !played.contains(page.rules.mode_name()));
    pages
}

pub(super) fn show(
    mut ui: ResMut<Ui>,
    catalog: Res<Catalog>,
    records: Res<Records>,
    jobs: Res<Jobs>,
    mut chosen: Local<usize>,
    mut navigator: Navigator,
) {
    let ranked = pages(&catalog, &records);
    *chosen = cycle(*chosen, ui.focus.adjusted(RULES), ranked.len());
    let (halves, list, panel) = ui.halves(520.0);
    let mut body = halves;
    if let Some(&Page { ref rules, table, age }) = ranked.get(*chosen) {
        let table = table.cloned().unwrap_or_default();
        let title = match age {
            0 => ui.title_of(rules),
            _ => ui.say_with("records.earlier", &[&ui.title_of(rules), &age.to_string()]),
        };
        let ids: Vec<String> =
            std::iter::once(RULES.into()).chain((0..table.best.len()).map(|place| format!("record:{place}"))).collect();
        let shown = ui.list(&ids, (list.y / ROW) as usize);
        let row = |index: usize| match (&ids[index], index.checked_sub(1).map(|place| &table.best[place])) {
            (id, None) => ui.item(id, &ui.say(RULES), ui.stepper(id, &title, 260.0), Vec2::new(list.x, ROW)),
            (id, Some(run)) => {
                if ui.focus.pressed(id) {
                    watch_stored(&jobs, run.replay.clone());
                }
                ui.item(
                    id,
                    &format!("{index}.   {}", result_of(run, rules)),
                    ui.detail(id, date(run.date)),
                    Vec2::new(list.x, ROW),
                )
            }
        };
        let rows = ui.scrolled(shown.clone().map(row).collect(), &shown, ids.len(), list);
        let content = match table.games {
            0 => ui.paragraph(ui.say("records.none"), 17.0),
            games => El::column(20.0)
                .child(ui.stat("records.games", ui.text(games.to_string(), 26.0)))
                .child(history_plot(&ui, &table, rules, 100, panel - Vec2::new(56.0, 150.0))),
        };
        body = body.child(rows).child(ui.panel().padding(28.0, 26.0).width(panel.x).height(panel.y).child(content));
    }
    ui.hint("↑ ↓", "hint.choose");
    if ui.focus.has(RULES) {
        ui.hint("← →", "hint.change")
    } else {
        ui.confirm_hint("results.watch")
    }
    let title = tabs(&mut ui, MenuPage::Records, &mut navigator);
    ui.show_page(title, body);
}
