//! Every place of a quote is read, or its value is flagged.

use anteroom::evidence::{FlagCode, References};
use anteroom::types::Verbatim;
use anteroom::{Cited, Contract, Request, Sources};
use serde_json::json;

use super::{NONE, flag};

types! {
    struct Counts { counts: Vec<Cited<u8>>, notes: Vec<Cited<String>> }
    struct Listed { text: Verbatim<String>, quotes: Vec<String> }
}
contract!(Counts);

impl Contract for Listed {
    const NAME: &str = "listed";
    const VERSION: u32 = 1;
    type Context = ();

    fn references<'a>(&'a self, references: &mut References<'a>) {
        references.require("/text", &self.text);
        self.quotes.iter().for_each(|quote| references.quote("/text", "/quotes", "s", quote));
    }
}

#[test]
fn the_last_of_many_places_counts() {
    for count in [17, 2_000] {
        let source = "Old: 18 pages. ".repeat(count) + "We need «8 pages».";
        assert_eq!(flag::<u8, NONE>(&source, 8), "ok");
        assert_eq!(flag::<u8, NONE>(&source, 18), "differs: the quote states 8");
        let source = "Take 8 pages. ".repeat(count) + "Take 6 to «8 pages».";
        assert_eq!(flag::<u8, NONE>(&source, 8), "one_of_several: the quote also states 6");
    }
}

#[test]
fn a_value_whose_places_are_not_all_read_is_ambiguous() {
    let line = format!("Take 8 {}", "x".repeat(2_000));
    let source = format!("{line}\n").repeat(200) + "Only 9.";
    let cite = |value, quote| json!({"value": value, "source_id": "s", "quote": quote});
    let mut counts = vec![cite(json!(8), line.as_str()); 40];
    counts.push(cite(json!(9), "Only 9"));
    let response = json!({"counts": counts, "notes": [cite(json!("any"), "x")]});
    let checked =
        Request::<Counts>::new((), Sources::new().user("s", source)).check(&response).unwrap();

    let flagged: Vec<_> = checked.flags().iter().map(|flag| flag.path().to_string()).collect();
    assert!((1..40).contains(&flagged.len()), "{flagged:?}");
    assert_eq!(flagged.last().unwrap(), "/counts/39/value");
    assert!(checked.flags().iter().all(|flag| flag.code() == FlagCode::Ambiguous));
}

#[test]
fn a_long_text_is_not_copied_for_each_of_its_quotes() {
    let text = "word ".repeat(20_000) + "end";
    let mut quotes = vec!["end"; 500];
    quotes.push(&text);
    let response = json!({"text": text, "quotes": quotes});
    let request =
        Request::<Listed>::new((), Sources::new().user("s", &text)).with_fold_quotes(true);
    let used =
        allocation_counter::measure(|| assert_eq!(request.check(&response).unwrap().flags(), []));
    assert!(used.bytes_total < 250 * text.len() as u64, "{} bytes", used.bytes_total);
}
