//! What is on screen stays readable, whatever the rule file holds.

use super::*;
use crate::client::{
    ui::{El, FOOT},
    view::layouts,
};

#[test]
fn a_title_is_one_line_or_else_the_files_name() {
    let mut rig = Rig::new();
    for (title, shown) in [
        (r#""Two\nlines""#, "Two lines"),
        (r#"" a\r\n\t b\u{2028}c ""#, "a b c"),
        (r#""""#, "marathon"),
        (r#"" \n""#, "marathon"),
        (r#"{"en": "", "ko": "차곡"}"#, "차곡"),
    ] {
        rig.save_file("rules/marathon.ron", &format!("(extends: \"modern\", group: Featured, title: {title})"));
        assert!(rig.ui().texts().iter().any(|text| text == shown), "{title}: {:?}", rig.ui().texts());
    }
}

#[test]
fn the_menu_plots_only_levels_that_the_game_has() {
    let mut rig = Rig::new();
    assert!(rig.reach("rules:marathon").shows("Level 15") && !rig.shows("Level 20"));
    assert!(!rig.reach("rules:sprint").shows("Level") && rig.shows("1 s"));
    assert!(rig.reach("rules:ultra").shows("Level 20"));
}
