//! An attempt that did not parse settles nothing, and can force a review.

use anteroom::repair::Attempt;
use anteroom::{Request, Sources};

use super::Order;

#[test]
fn mending_syntax_changes_no_value_unless_the_words_change_too() {
    types! { struct Pay { to: String, amounts: Vec<i8> } }
    contract!(Pay);
    let good = r#"{"to": "bob \"}\" b", "amounts": [1, 23]}"#;
    let is_marked = |first: &str| {
        let mut repair = Request::<Pay>::new((), Sources::new()).repair(2);
        assert!(matches!(repair.submit(first), Attempt::Retry(_)), "for {first}");
        let Attempt::Checked(checked) = repair.submit(good) else { panic!("for {first}") };
        !checked.repaired().is_empty()
    };
    let spoilings: [fn(&str) -> String; 5] = [
        |json| format!("```json\n{json}\n```"),
        |json| format!("<think>[draft]</think>Sure: {json} Done, 1."),
        |json| json.replace(']', ",]"),
        |json| json.replace("\"to\"", "'to'"),
        |json| json.replace("]}", ""),
    ];
    for spoil in spoilings {
        assert!(!is_marked(&spoil(good)), "for {}", spoil(good));
        for (old, new) in [("bob", "eve"), ("1, 23", "12, 3"), ("1,", "-1,"), ("23", "23, 4")] {
            let first = spoil(&good.replace(old, new));
            assert!(is_marked(&first), "for {first}");
        }
    }
    assert!(is_marked(&format!("{} Done.", good.replace(", 23", ""))));
    assert!(is_marked(&good.replace("{\"to", "{\"to\": \"eve\", \"to")));
    for first in ["to: eve", "pay 5", &good.replace("[1, 23]", "[1], [23]")] {
        assert!(is_marked(first), "for {first}");
    }
    assert!(is_marked(&format!("{} Done.", good.replace("bob ", "bob\", \""))));
    assert!(!is_marked("I cannot.") && !is_marked(&good[..11]));
    assert!(!is_marked(&format!("{} Done.", good.replace(": ", ":").replace(", ", "\n,"))));
    assert!(!is_marked(&(good.to_owned() + &" ".repeat(1 << 20))));
}

#[test]
fn a_rewording_stays_marked_through_later_attempts() {
    let mut repair = Request::<Order>::new((), Sources::new()).repair(3);
    for faulty in [r#"{"a":1,"b":2,}"#, r#"{"a":5,"b":"2"}"#] {
        assert!(matches!(repair.submit(faulty), Attempt::Retry(_)));
    }
    let Attempt::Checked(checked) = repair.submit(r#"{"a":5,"b":2}"#) else { panic!() };
    assert_eq!(checked.audit().repaired, ["", "/b"]);
}

#[test]
fn a_broken_attempt_after_a_readable_one_is_no_rewording() {
    let mut repair = Request::<Order>::new((), Sources::new()).repair(3);
    for faulty in [r#"{"a":0,"b":2}"#, r#"{"a":7,"b":7,}"#] {
        assert!(matches!(repair.submit(faulty), Attempt::Retry(_)));
    }
    let Attempt::Checked(checked) = repair.submit(r#"{"a":5,"b":2}"#) else { panic!() };
    assert_eq!(checked.audit().repaired, ["/a"]);
}
