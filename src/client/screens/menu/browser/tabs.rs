//! The head of the mode browser: its groups and its search box.

use bevy::prelude::*;

use super::{Browser, SEARCH, SEARCH_CHARS, Shelf};
use crate::{
    client::{
        screens::cycle,
        ui::{El, Ui, width_of},
    },
    rules::Group,
};

pub(super) const TABS: &str = "tabs";
const PILL: f32 = 34.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tab {
    Favourites,
    Group(Group),
}

impl Tab {
    const ALL: [Self; 10] = [
        Self::Favourites,
        Self::Group(Group::Race),
        Self::Group(Group::Score),
        Self::Group(Group::Dig),
        Self::Group(Group::Versus),
        Self::Group(Group::Skill),
        Self::Group(Group::Retro),
        Self::Group(Group::Master),
        Self::Group(Group::Odd),
        Self::Group(Group::Custom),
    ];

    /// Its control's id too.
    fn key(self) -> String {
        match self {
            Self::Favourites => "group.favourites".into(),
            Self::Group(group) => format!("group.{group:?}").to_lowercase(),
        }
    }
}

/// Answers the keys and clicks that change what is listed, and returns the tab that is up.
pub(super) fn choose(ui: &mut Ui, browser: &mut Browser, shelf: &Shelf, is_in_panel: bool) -> Tab {
    let query = browser.query();
    ui.edit(SEARCH, &mut browser.search, SEARCH_CHARS);
    // The key that opened the box may have been typed into it.
    if browser.search.text() == "/" {
        browser.search = default();
    }
    if browser.query() != query {
        browser.selected.clear();
    }
    let first = if shelf.notes.favourites.is_empty() { Tab::ALL[1] } else { Tab::Favourites };
    let index = Tab::ALL.iter().position(|&tab| tab == *browser.tab.get_or_insert(first)).unwrap_or(0);
    let is_typing = ui.focus.is_typing();
    if is_typing {
        ui.confirm_hint("hint.choose");
    }
    let forwards = !is_typing && ui.shortcut("Tab", "RightTrigger", "modes.next-group");
    let step = ui.focus.adjusted(TABS) + i32::from(forwards) - i32::from(ui.focus.key("LeftTrigger"));
    let clicked = Tab::ALL.into_iter().find(|tab| ui.focus.clicked(&tab.key()).is_some());
    if let Some(tab) = clicked.or((step != 0).then(|| Tab::ALL[cycle(index, step, Tab::ALL.len())])) {
        *browser = Browser { tab: Some(tab), is_returning: ui.focus.adjusted(TABS) == 0, ..default() };
    }
    if !ui.uses_pad && !is_typing && ui.shortcut("Slash", "", "modes.search") || ui.focus.clicked(SEARCH).is_some() {
        ui.focus.set(SEARCH);
    }
    if !is_in_panel {
        // The arrows and the wheel pass the box by, since it would swallow the shortcuts.
        ui.focus.add_row([if ui.focus.has(SEARCH) { SEARCH } else { TABS }.into()]);
    }
    browser.tab.unwrap_or(first)
}

/// Returns it with its height.
pub(super) fn header(ui: &Ui, browser: &Browser, current: Tab, (cards, panel): (Rect, Rect)) -> (El, f32) {
    let (left, width) = (cards.min.x, panel.max.x - cards.min.x);
    let names = Tab::ALL.map(|tab| ui.say(&tab.key()));
    let letters: f32 = names.iter().map(|name| width_of(name)).sum();
    let is_one_line = width > letters * 14.0 + 280.0 + 340.0;
    let (text, padding) = if width > letters * 14.0 + 280.0 { (14.0, 11.0) } else { (13.0, 9.0) };
    let pill = |(tab, name): (Tab, String)| {
        let (fill, ink) = match (tab == current && browser.query().is_empty(), ui.focus.has(TABS)) {
            (true, _) => (ui.look.accent, ui.look.on_accent),
            (false, true) => (ui.look.button, ui.look.text),
            (false, false) => (ui.look.panel, ui.look.text),
        };
        let pill = El::row(0.0).centred().height(PILL).padding(padding, 0.0).round(17.0 * ui.look.roundness).fill(fill);
        pill.rigid().control(tab.key()).child(El::text(name, text, ink).bold())
    };
    let pills = El::row(5.0).wrapping(6.0).children(Tab::ALL.into_iter().zip(names).map(pill));
    let search = ui.text_box(SEARCH, &browser.search, "modes.search", Vec2::new(190.0, PILL + 2.0));
    let line = El::row(18.0).spread().height(52.0).child(ui.text(ui.say("modes.title"), 32.0).bold());
    let header = El::column(8.0).at(left, 24.0).width(width);
    if is_one_line {
        return (header.child(line.child(pills.grow()).child(search)), 92.0);
    }
    let lines = ((letters * text + 10.0 * (2.0 * padding + 5.0)) / width).ceil();
    (header.child(line.child(search)).child(pills), 92.0 + lines * (PILL + 6.0))
}
