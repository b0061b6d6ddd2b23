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
        rig.save_file("rules/marathon.ron", &format!("(extends: \"modern\", title: {title})"));
        assert!(rig.ui().texts().iter().any(|text| text == shown), "{title}: {:?}", rig.ui().texts());
    }
}
