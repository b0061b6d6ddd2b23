//! Boards as fumen, the text in which players share them.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::EguiClipboard;
use fumen::{CellColor, Fumen};
use percent_encoding::percent_decode_str;

use crate::rules::Measure;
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
/// Of the clipboard. Only the first page is read, which comes within 500 characters of the mark.
const MAX_BYTES: usize = 1 << 20;
/// Each version's mark, and its rows. One more lies under the floor.
const VERSIONS: [(&str, usize); 2] = [("115@", 23), ("110@", 21)];
/// What fumen's cell numbers stand for.
const CELLS: &[u8] = b".ILOZTJSX";
const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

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
    let text = percent_decode_str(&text[..text.floor_char_boundary(MAX_BYTES)]).decode_utf8_lossy();
    // Fumen breaks its data with question marks, and mail and chat break it over lines.
    let text: String = text.chars().filter(|&letter| !letter.is_whitespace() && letter != '?').collect();
    let rows = VERSIONS.into_iter().find_map(|(mark, rows)| first_board(text.split_once(mark)?.1, rows))?;
    let position =
        Position { board: Some(rows.into_iter().skip_while(|row| row == "..........").collect()), ..default() };
    let setup = Setup { position, ..Setup::new(rules, 0) };
    setup.validate().ok().filter(|()| rules.ruleset().well.width == 10).map(|()| setup.position)
}

/// The `fumen` crate reads only version 115, and only if every later page is whole.
fn first_board(data: &str, rows: usize) -> Option<Vec<String>> {
    let (mut digits, count) = (data.chars().map_while(|letter| DIGITS.find(letter)), 10 * (rows + 1));
    let mut cells = Vec::new();
    while cells.len() < count {
        // A run of equal cells, as their change from the empty board, plus 8.
        let run = digits.next()? + 64 * digits.next()?;
        let cell = *CELLS.get((run / count).checked_sub(8)?)?;
        cells.extend(std::iter::repeat_n(char::from(cell), run % count + 1));
    }
    let has_its_piece = digits.nth(2).is_some();
    (cells.len() == count && has_its_piece).then(|| cells.chunks(10).take(rows).map(String::from_iter).collect())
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
        // A fumen has no gems and no targets, so it would meet such a goal at once.
        let needs_marks = matches!(rules.stage(0).ruleset().goal.measure(), Some(Measure::Gems | Measure::Targets));
        let position = text.filter(|_| !needs_marks).and_then(|text| decode(&text, rules));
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
    fn reads_a_fumen_however_it_was_passed_on() {
        let long = format!("v115@bhA8SeAgH{}", "vhAAgH".repeat(750));
        let texts = [
            "v115%40bhA8SeAgH",
            "v110@neA3ybA4G",
            "v115@bhA\r\n  8Se\nAgH",
            "v115@bhA8%3fSeAgH",
            "see m115@bhA8SeAgH, ok?",
            &long,
        ];
        for text in texts {
            assert_eq!(decode(text, &rules("modern")).expect(text).board.unwrap(), ["X........."]);
        }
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
