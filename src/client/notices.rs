//! Short messages that lie over any screen for a while.

use std::time::Duration;

use bevy::prelude::*;

use super::{
    Stage,
    ui::{El, Ui},
};
use crate::store::Notice;

const SHOWN_AT_ONCE: usize = 3;

struct Toast {
    key: &'static str,
    values: Vec<String>,
    is_bad: bool,
    /// Set when it is first shown.
    until: Option<Duration>,
}

#[derive(Resource, Default)]
pub(super) struct Notices {
    toasts: Vec<Toast>,
    /// A full disk fails every autosave, but is worth saying only once.
    said_cannot_write: Vec<String>,
}

impl Notices {
    pub fn tell(&mut self, key: &'static str, values: &[&str]) {
        self.add(key, values, false);
    }

    pub fn warn(&mut self, key: &'static str, values: &[&str]) {
        self.add(key, values, true);
    }

    pub fn report(&mut self, notice: Notice) {
        let name = |file: &std::path::Path| file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        match &notice {
            Notice::SetAside { file, .. } => self.warn("notice.set-aside", &[&name(file)]),
            Notice::FromNewerVersion { file } => self.warn("notice.newer", &[&name(file)]),
            Notice::CannotWrite { why, .. } if self.said_cannot_write.contains(why) => return,
            Notice::CannotWrite { file, why } => {
                self.said_cannot_write.push(why.clone());
                self.warn("notice.cannot-write", &[&name(file), why]);
            }
        }
        warn!("{notice:?}");
    }

    pub fn keys(&self) -> impl Iterator<Item = &'static str> + '_ {
        self.toasts.iter().map(|toast| toast.key)
    }

    fn add(&mut self, key: &'static str, values: &[&str], is_bad: bool) {
        let values: Vec<String> = values.iter().map(|&value| value.into()).collect();
        self.toasts.retain(|toast| toast.key != key || is_bad && toast.values != values);
        self.toasts.push(Toast { key, values, is_bad, until: None });
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Notices>().add_systems(Update, show_notices.in_set(Stage::Chrome));
}

fn show_notices(mut notices: ResMut<Notices>, mut ui: ResMut<Ui>) {
    let now = ui.now;
    notices.toasts.retain(|toast| toast.until.is_none_or(|until| now < until));
    let width = (ui.size.x - 32.0).min(300.0);
    let mut stack = El::column(8.0).at(ui.size.x - width - 16.0, 16.0).width(width);
    for toast in notices.toasts.iter_mut().take(SHOWN_AT_ONCE) {
        let until = *toast.until.get_or_insert(now + Duration::from_secs(if toast.is_bad { 8 } else { 3 }));
        ui.wake_in(until - now);
        let values: Vec<&str> = toast.values.iter().map(String::as_str).collect();
        let text = ui.paragraph(ui.say_with(toast.key, &values), 14.0).colour(ui.look.text);
        stack = stack.child(
            ui.panel()
                .padding(14.0, 10.0)
                .outline(if toast.is_bad { ui.look.danger } else { ui.look.accent })
                .child(text),
        );
    }
    ui.overlay(stack);
}
