//! The frame that both of the Studio's plots share: levels across, and heights from 0 to 1.

use bevy_egui::egui::{self, Align2, Color32, FontId, Pos2, Rect, Stroke, pos2, vec2};

use crate::{
    client::ui::{Look, egui_layer::colour},
    rules::Level,
};

pub(super) struct Chart {
    pub painter: egui::Painter,
    pub response: egui::Response,
    pub area: Rect,
    pub first: Level,
    pub last: Level,
}

impl Chart {
    /// Takes the rest of `ui`, and draws the axes. `marks` are the labelled heights.
    pub fn new(
        ui: &mut egui::Ui,
        look: &Look,
        (first, last): (Level, Level),
        axis: &str,
        marks: &[(f64, String)],
    ) -> Self {
        let (response, painter) =
            ui.allocate_painter(ui.available_size().max(vec2(120.0, 60.0)), egui::Sense::click_and_drag());
        let area = Rect::from_min_max(response.rect.min + vec2(62.0, 12.0), response.rect.max - vec2(12.0, 24.0));
        let chart = Self { painter, response, area, first, last: last.max(first + 1) };
        let label = |at: Pos2, anchor: Align2, text: &str| {
            chart.painter.text(at, anchor, text, FontId::proportional(11.5), colour(look.dim))
        };
        for (height, text) in marks {
            let y = chart.at(first, *height).y;
            chart.painter.hline(area.left() - 10.0..=area.right(), y, Stroke::new(1.0, colour(look.line)));
            label(pos2(area.left() - 18.0, y), Align2::RIGHT_CENTER, text);
        }
        let room = (area.width() / 34.0).max(1.0) as u32;
        let step = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000]
            .into_iter()
            .find(|step| (chart.last - first) / step <= room)
            .unwrap_or(2000);
        for level in (first..=chart.last).filter(|level| level % step == 0) {
            label(pos2(chart.at(level, 0.0).x, area.bottom() + 15.0), Align2::CENTER_CENTER, &level.to_string());
        }
        label(pos2(area.left() - 18.0, area.bottom() + 15.0), Align2::RIGHT_CENTER, axis);
        chart
    }

    pub fn at(&self, level: Level, height: f64) -> Pos2 {
        let across = (level as f32 - self.first as f32) / (self.last - self.first) as f32;
        pos2(
            self.area.left() + self.area.width() * across,
            self.area.bottom() - self.area.height() * height.clamp(0.0, 1.0) as f32,
        )
    }

    /// The level and height under a point. The height may lie a little outside the plot.
    pub fn under(&self, point: Pos2) -> (Level, f64) {
        let across = ((point.x - self.area.left()) / self.area.width()).clamp(0.0, 1.0);
        let height = ((self.area.bottom() - point.y) / self.area.height()).clamp(-0.15, 1.15);
        (self.first + (across * (self.last - self.first) as f32).round() as Level, height.into())
    }

    /// No more levels than there are pixels to tell them apart.
    pub fn levels(&self) -> impl Iterator<Item = Level> + use<> {
        (self.first..self.last).step_by((self.last - self.first).div_ceil(600) as usize).chain([self.last])
    }

    pub fn line(&self, points: impl Iterator<Item = (Level, f64)>, width: f32, colour: Color32) {
        self.painter.add(egui::Shape::line(
            points.map(|(level, height)| self.at(level, height)).collect(),
            Stroke::new(width, colour),
        ));
    }

    /// A note in a box beside `at`, kept inside the plot.
    pub fn note(&self, look: &Look, at: Pos2, text: String) {
        let text = self.painter.layout_no_wrap(text, FontId::proportional(13.0), colour(look.text));
        let size = text.size() + vec2(20.0, 10.0);
        let corner = (at + vec2(10.0, -size.y - 8.0)).min(self.area.max - size).max(self.response.rect.min);
        self.painter.rect(
            Rect::from_min_size(corner, size),
            6.0,
            colour(look.background),
            Stroke::new(1.0, colour(look.line)),
            egui::StrokeKind::Inside,
        );
        self.painter.galley(corner + vec2(10.0, 5.0), text, colour(look.text));
    }
}
