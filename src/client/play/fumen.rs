//! Boards as fumen, the text in which players share them.

use bevy::prelude::*;
use bevy_egui::EguiClipboard;
use fumen::{CellColor, Fumen};

use super::{Mode, Plan, Session, start};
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

pub(in crate::client) fn copy_fumen(world: &mut World) {
    let text = encode(&world.resource::<Session>().game().view(world));
    match text.zip(world.get_resource_mut::<EguiClipboard>()) {
        Some((text, mut clipboard)) => {
            clipboard.set_text(&text);
            world.resource_mut::<Notices>().tell("notice.copied", &[]);
        }
        None => world.resource_mut::<Notices>().warn("notice.no-fumen-out", &[]),
    }
}

/// Practises `plan` from the board on the clipboard.
pub(in crate::client) fn paste_fumen(world: &mut World, plan: Plan) {
    let text = world.get_resource_mut::<EguiClipboard>().and_then(|mut clipboard| clipboard.get_text());
    match text.and_then(|text| decode(&text, &plan.rules)) {
        Some(position) => start(world, Plan { position, mode: Mode::Practice, ..plan }),
        None => world.resource_mut::<Notices>().warn("notice.no-fumen-in", &[]),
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
