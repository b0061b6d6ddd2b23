//! Boards as fumen, the text in which players share them.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::EguiClipboard;
use fumen::{CellColor, Fumen};

use crate::{
    client::base::Notices,
    rules::Rules,
    sim::{FieldView, Position, Setup, Tile},
};

const COLOURS: [(&str, CellColor); 7] = [
    ("I", CellColor::I),
    ("L", CellColor::L),
    ("O", CellColor::O),
    ("Z", CellColor::Z),
    ("T", CellColor::T),
    ("J", CellColor::J),
    ("S", CellColor::S),
];
const MAX_CHARS: usize = 4000;

/// `None` unless the board fits fumen's 10 × 23.
pub(super) fn encode(field: &FieldView) -> Option<String> {
    let mut fumen = Fumen::default();
    let page = fumen.add_page();
    for ((x, y), Tile { paint, .. }) in field.board.cells() {
        let name = field.rules().pieces().get(usize::from(paint.0)).map(|piece| piece.name.as_str());
        page.field.get_mut(y as usize)?.get_mut(x as usize).map(|cell| {
            *cell = COLOURS.iter().find(|colour| Some(colour.0) == name).map_or(CellColor::Grey, |colour| colour.1)
        })?;
    }
    (field.board.grid().width() == 10).then(|| fumen.encode())
}

/// The first page of a fumen, or of a link to one.
pub(super) fn decode(text: &str, rules: &Rules) -> Option<Position> {
    let data: String = text.split_once("115@")?.1.replace("%2B", "+").replace("%2F", "/").replace("%3F", "?");
    let data: String = data
        .chars()
        .take_while(|&letter| letter.is_ascii_alphanumeric() || "+/?".contains(letter))
        .take(MAX_CHARS)
        .collect();
    // The library trusts its input more than it should.
    let fumen = std::panic::catch_unwind(|| Fumen::decode(&format!("v115@{data}"))).ok()?.ok()?;
    let letter = |cell: &CellColor| {
        if *cell == CellColor::Empty {
            "."
        } else {
            COLOURS.iter().find(|colour| colour.1 == *cell).map_or("X", |colour| colour.0)
        }
    };
    let rows = fumen.pages.first()?.field.iter().rev().map(|row| row.iter().map(letter).collect::<String>());
    let position = Position { board: Some(rows.skip_while(|row| row == "..........").collect()), ..default() };
    let setup = Setup { position, ..Setup::new(rules, 0) };
    setup.validate().ok().filter(|()| rules.ruleset().well.width == 10).map(|()| setup.position)
}

/// Copies and pastes boards.
#[derive(SystemParam)]
pub(in crate::client) struct Fumens<'w> {
    clipboard: Option<ResMut<'w, EguiClipboard>>,
    notices: ResMut<'w, Notices>,
}

impl Fumens<'_> {
    pub fn copy(&mut self, field: &FieldView) {
        match encode(field).zip(self.clipboard.as_mut()) {
            Some((text, clipboard)) => {
                clipboard.set_text(&text);
                self.notices.tell("notice.copied", &[]);
            }
            None => self.notices.warn("notice.no-fumen-out", &[]),
        }
    }

    /// The board on the clipboard. If there is none that fits the rules, a notice says so.
    pub fn paste(&mut self, rules: &Rules) -> Option<Position> {
        let text = self.clipboard.as_mut().and_then(|clipboard| clipboard.get_text());
        let position = text.and_then(|text| decode(&text, rules));
        if position.is_none() {
            self.notices.warn("notice.no-fumen-in", &[]);
        }
        position
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::{Field, tests::rules};

    #[test]
    fn a_board_goes_out_and_comes_back_with_its_colours() {
        let modern = rules("modern");
        let position = Position { board: Some(vec!["T.........".into(), "TTIIIIX..Z".into()]), ..default() };
        let field = Field::new(&Setup { position: position.clone(), ..Setup::new(&modern, 0) });
        let link = format!("https://example.org/?{} ", encode(&field.view()).unwrap());
        assert_eq!(decode(&link, &modern), Some(position));
    }

    #[test]
    fn reads_a_known_fumen_and_refuses_others() {
        assert_eq!(decode("v115@bhA8SeAgH", &rules("modern")).unwrap().board.unwrap(), ["X........."]);
        for text in ["", "hello", "v115@", "v115@bh", "v115@////////////"] {
            assert_eq!(
                decode(text, &rules("modern")).and_then(|position| position.board).unwrap_or_default(),
                [""; 0],
                "{text}"
            );
        }
        assert_eq!(decode("v115@bhA8SeAgH", &rules("confetti")), None);
    }
}
