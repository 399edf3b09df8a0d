//! Labels that a rule settles, words that a source adds to them, and how their phrases match.

use anteroom::evidence::{FlagCode, Label, Labelled, Origin, Source};
use anteroom::{Contract, Findings, Request, Sources};
use serde_json::json;

use crate::finding::*;

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Bill {
    total: Option<Labelled<f64, Total>>,
}

impl Contract for Bill {
    const NAME: &str = "bill";
    const VERSION: u32 = 1;
    type Context = &'static [FlagCode];

    fn rules(&self, codes: &Self::Context, findings: &mut Findings) {
        findings.settle("/total", codes, "adds_up");
    }
}

#[test]
fn a_rule_settles_a_label_and_never_a_value_that_no_source_states() {
    use FlagCode::*;
    let check = |codes, text, total| {
        Request::<Bill>::new(codes, sources(text)).check(&json!({"total": total})).unwrap()
    };
    let checked = check(&[NotStated], "Owed 9.00", json!(9));
    assert!(checked.flags().is_empty());
    assert_eq!(checked.evidence().settled()[0].to_string(), "adds_up at /total");
    assert_eq!(json!(checked.audit())["settled"], json!([{"path": "/total", "code": "adds_up"}]));
    assert_eq!(checked.evidence().origins("/total"), [Origin::User]);

    assert!(check(&[Omitted], "Total 9.00", json!(null)).flags().is_empty());

    let all = &[NotStated, Differs, Ambiguous, OneOfSeveral, Omitted];
    for (codes, text, total) in [
        (&[NotStated][..], "Owed 9.00\nTotal 8.00", json!(9)),
        (all, "Total 9.00", json!(8)),
        (all, "Total 1.250", json!(1250)),
        (&[NotStated], "Total 9.00", json!(null)),
    ] {
        let checked = check(codes, text, total);
        assert_eq!(
            (checked.flags().len(), checked.evidence().settled().len()),
            (1, 0),
            "for {text}"
        );
    }
}

#[test]
fn the_words_that_name_a_value_can_be_added_to_its_label() {
    let first =
        check::<Labelled<f64, Total>>(sources("Fee  2.00\nOwed to us (net):  9.00"), json!(9));
    let names = first.evidence().names("/v");
    assert_eq!((first.flags().len(), &names[..]), (1, &["Owed to us (net)".to_owned()][..]));

    let second = Source::user("Fee  3.00\nOwed to us (net):  7.00").with_words::<Total>(names);
    let stored = serde_json::from_value::<Source>(json!(second)).unwrap();
    let sources = || Sources::new().with("s", stored.clone());
    assert_eq!(
        [7, 3].map(|n| check::<Labelled<f64, Total>>(sources(), json!(n)).flags().len()),
        [0, 1]
    );
    assert_eq!(check::<Labelled<f64, Tax>>(sources(), json!(7)).flags().len(), 1);

    let number =
        check::<Labelled<String, Number>>(crate::finding::sources("Our sign: A-17"), json!("A-17"));
    assert_eq!(number.evidence().names("/v"), ["Our sign"]);
}

#[test]
fn a_starred_word_may_end_a_compound() {
    struct Rechnung;
    impl Label for Rechnung {
        const WORDS: &[&str] = &["*rechnung"];
    }
    judge::<Option<Labelled<String, Rechnung>>>(json!([
        ["Handelsrechnung (380) Nr. 4711", ["4711"], ["380", null]],
        ["Teil-Rechnung 4711", ["4711"], []],
        ["Rechnungsdatum 4711", [null], ["4711"]],
    ]));
}

#[test]
fn the_longest_phrase_wins() {
    struct Gross;
    impl Label for Gross {
        const WORDS: &[&str] = &["total with tax"];
        const NOT: &[&str] = &["tax"];
    }
    type All = (Labelled<f64, Total>, Labelled<f64, Tax>, Labelled<f64, Gross>);
    let text = "Total  10.00\nTax  2.00\nTotal with tax  12.00";
    judge::<All>(json!([[text, [[10, 2, 12]], [[12, 2, 12], [10, 12, 12], [10, 2, 10]]]]));
}

#[test]
fn only_a_near_figure_is_named_as_a_hint() {
    let message = |text, value| flags::<anteroom::Found<u32>>(text, json!(value)).concat();
    assert_eq!(
        message("8 pages by 2027", 9),
        "/v not_stated: no source states this value; the nearest is 8"
    );
    assert_eq!(message("8 pages", 300), "/v not_stated: no source states this value");
    let text = flags::<anteroom::Found<String>>("to Seattle, please", json!("SEA"));
    assert_eq!(text, ["/v not_stated: no source states this value"]);
}
