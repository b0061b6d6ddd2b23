//! Short messages that lie over any screen for a while.

use std::time::Duration;

use bevy::prelude::*;

use super::{
    FrameSystems,
    state::{CurrentScreen, MenuPage},
    ui::{El, Ui},
};
use crate::store::Notice;

pub(super) const WIDTH: f32 = 300.0;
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
            Notice::SetAside { file, why } => {
                let folder = file.with_file_name("").display().to_string();
                self.warn("notice.set-aside", &[&name(file), why.strip_prefix(&folder).unwrap_or(why)]);
            }
            Notice::FromNewerVersion { file } => self.warn("notice.newer", &[&name(file)]),
            Notice::ReplayGone => self.warn("notice.replay-gone", &[]),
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

    /// The texts to show in this frame, each with the colour of its outline.
    pub fn due(&mut self, ui: &mut Ui) -> Vec<(String, Color)> {
        let now = ui.now;
        self.toasts.retain(|toast| toast.until.is_none_or(|until| now < until));
        let show = |toast: &mut Toast| {
            let until = *toast.until.get_or_insert(now + Duration::from_secs(if toast.is_bad { 8 } else { 3 }));
            ui.wake_in(until - now);
            let values: Vec<&str> = toast.values.iter().map(String::as_str).collect();
            (ui.say_with(toast.key, &values), if toast.is_bad { ui.look.danger } else { ui.look.accent })
        };
        self.toasts.iter_mut().take(SHOWN_AT_ONCE).map(show).collect()
    }

    fn add(&mut self, key: &'static str, values: &[&str], is_bad: bool) {
        let values: Vec<String> = values.iter().map(|&value| value.into()).collect();
        self.toasts.retain(|toast| toast.key != key || is_bad && toast.values != values);
        self.toasts.push(Toast { key, values, is_bad, until: None });
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Notices>().add_systems(Update, show_notices.in_set(FrameSystems::Chrome));
}

fn show_notices(mut notices: ResMut<Notices>, mut ui: ResMut<Ui>, current_screen: CurrentScreen) {
    // The Studio's panels lie over all nodes, so it shows them itself.
    if current_screen.is_page(MenuPage::Studio) {
        return;
    }
    let width = (ui.size.x - 32.0).min(WIDTH);
    let toasts = notices.due(&mut ui).into_iter().map(|(text, outline)| {
        ui.panel().padding(14.0, 10.0).outline(outline).child(ui.paragraph(text, 14.0).colour(ui.look.text))
    });
    let stack = El::column(8.0).at(ui.size.x - width - 16.0, 16.0).width(width).children(toasts);
    ui.overlay(stack);
}
