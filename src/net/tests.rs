use super::*;
use crate::{
    content::Language,
    data::{Folder, Library},
    sim::tests::rules,
};

fn name(text: &str) -> Result<String, String> {
    text.parse::<Name>().map(String::from)
}

#[test]
fn a_name_stays_as_typed_less_what_cannot_be_seen() {
    for typed in ["<b>'x'", "차곡 장인", "Robert'); --", "{0}", "가나다라마바사아자차카타파하가나다라마바"]
    {
        assert_eq!(name(typed).as_deref(), Ok(typed));
    }
    assert_eq!(name(" a\u{202e}b\u{1b}\n\tc\u{200b} ").as_deref(), Ok("ab c"));
    assert_eq!(name("\u{1112}\u{1161}\u{11ab}").as_deref(), Ok("한"));
    for typed in ["", " \u{3164}\u{200b}", "123456789012345678901", "12345678901234567890 1"] {
        assert!(name(typed).is_err(), "{typed:?}");
    }
    assert_eq!(["Mina", "MINA", "Ｍｉｎａ"].map(|text| text.parse::<Name>().unwrap().key()), ["mina"; 3]);
}

#[test]
fn a_person_cannot_pass_for_a_bot_in_a_replay() {
    for identity in [Identity::Person, Identity::Program].map(|kind| kind("bot-5".parse().unwrap())) {
        assert_eq!(Identity::from_stored(&identity.stored()), Some(identity));
    }
    assert_eq!(Identity::from_stored(&Identity::HouseBot(5).stored()), None);
}

#[test]
fn a_code_has_no_letter_case_and_nothing_but_letters_and_digits() {
    assert_eq!(" kp7q ".parse::<Code>(), "KP7Q".parse());
    assert!(["", "a b", "../x", "1234567890123"].iter().all(|text| text.parse::<Code>().is_err()));
    let fresh = Code::fresh();
    assert_eq!(fresh.to_string().parse(), Ok(fresh));
}

#[test]
fn an_address_is_read_as_people_type_and_paste_it() {
    let cases = [
        ("club.example", "http://club.example:7427"),
        (" Club.Example:80 ", "http://club.example"),
        ("192.168.0.7:9000/", "http://192.168.0.7:9000"),
        ("[::1]", "http://[::1]:7427"),
        ("HTTPS://club.example/leaderboards/sprint?bots=true", "https://club.example"),
        ("wss://club.example/play", "https://club.example"),
        ("listening on http://127.0.0.1:4000", "http://127.0.0.1:4000"),
        ("Come and play: <http://club.example:7427/rooms/kp7q/>!", "http://club.example:7427/rooms/KP7Q"),
        ("club.example/rooms/방1", "http://club.example:7427/rooms/%EB%B0%A91"),
    ];
    for (typed, expected) in cases {
        let invitation: Invitation = typed.parse().unwrap();
        assert_eq!(invitation.to_string(), expected);
        assert_eq!(expected.parse().as_ref(), Ok(&invitation));
        assert_eq!(invitation.server.short().parse(), Ok(invitation.server));
    }
    for typed in
        ["", "two words", "file:///etc/passwd", "http://", "host:99999", "http://me:secret@host", "h/rooms/a-b"]
    {
        assert!(typed.parse::<Invitation>().is_err(), "{typed}");
    }
}

#[test]
fn a_proof_answers_only_its_own_challenge_and_holds_no_token() {
    let (token, asked) = (Token::fresh(), Challenge(random()));
    let hash = token.answer(asked).check(asked).unwrap();
    assert_eq!(token.answer(asked).check(Challenge(random())), None);
    assert_eq!(token.answer(Challenge([1; 32])).check(Challenge([1; 32])).as_ref(), Some(&hash));
    assert_ne!(Token::fresh().answer(asked).check(asked), Some(hash));
    assert!(!format!("{token:?}").contains(&String::from(token)));
}

#[test]
fn every_shipped_ruleset_travels_whole_and_names_no_file() {
    for name in Library::default().list(Folder::Rules).keys() {
        let bytes = encode(&RuleText::of(&rules(name)));
        assert!(bytes.len() < MAX_CLIENT_MESSAGE_BYTES / 10, "{name}: {}", bytes.len());
        assert_eq!(decode::<RuleText>(&bytes).unwrap().read(), Ok(rules(name)));
    }
    for text in ["(extends: \"versus\")", "(rotation: \"srs\", curve: \"/etc/passwd\")"] {
        assert!(decode::<RuleText>(&encode(&("mine", text))).unwrap().read().is_err(), "{text}");
    }
}

#[test]
fn every_reason_has_a_sentence_that_fits_a_close_frame() {
    let korean: Language = Library::default().load(Folder::Lang, "ko").unwrap();
    for reason in Reason::ALL {
        let sentence = reason.to_string();
        assert!(sentence.ends_with('.') && sentence.len() <= 123, "{reason:?}");
        assert!(korean.words.contains_key(&reason.key()), "{reason:?}");
    }
}

#[test]
fn any_version_can_read_which_side_to_update() {
    assert_eq!([check_protocols(1, 2), check_protocols(2, 1)], [Err(Reason::GameTooOld), Err(Reason::ServerTooOld)]);
    assert_eq!(
        [Reason::GameTooOld, Reason::ServerTooOld].map(|reason| encode(&ToClient::Bye(reason))),
        [[0, 0], [0, 1]]
    );
    assert_eq!(protocol_of(&encode(&(300_u16, "whatever follows"))), Some(300));
}
