//! Figures in a cited summary.

use anteroom::types::Text;

use super::*;
use crate::support::{changed, inquiry, valid_inquiry};

const MAIL: &str = "«Guten Tag», wir brauchen acht Seiten bis zum 15. Januar 2027. Budget: 2.500,00 €, \
    Rabatt 10 %, Gutschrift -40 €, Porto 0,99 €. Termin um 19:30 Uhr. Es geht um RE-41.";

#[test]
fn a_faithful_summary_has_no_flag_in_any_language_or_spelling() {
    for summary in [
        "A website with 8 pages.",
        "An eight-page site, one of several that they plan.",
        "Eine Website mit acht Seiten, ein Entwurf bis 15.01.2027.",
        "Un site de huit pages pour le 15 janvier.",
        "A B2B shop with a 3D view.",
        "A one-off fee. The old one is slow, and one day they want one with a shop.",
        "Un sito di otto pagine.",
        "Due on January 15th, 2027 (2027-01-15), so in January 2027, early in 2027.",
        "The budget is EUR 2,500, or 2.5k, with ten percent off.",
        "A credit of 40 euros, and 99 cents for postage.",
        "They meet at 7:30 pm about invoice 41 (RE-41).",
        "They may want a few hundred visitors soon. First, a second opinion. No one knows.",
    ] {
        assert_eq!(flag::<String, DE>(MAIL, summary), "ok", "{summary}");
        assert_eq!(flag::<String, NONE>(MAIL, summary), "ok", "{summary}");
    }
}

#[test]
fn a_figure_that_the_source_lacks_is_flagged_and_named() {
    for (summary, figure) in [
        ("A site of nine pages.", "nine"),
        ("A nine-page site.", "nine"),
        ("Neun Seiten.", "Neun"),
        ("Anderthalb Monate Arbeit.", "Anderthalb"),
        ("Ein kEUR für eine Website.", "Ein k"),
        ("A site of 15 pages.", "15"),
        ("Due on 16 January.", "16 January"),
        ("Due on 15 January 2028.", "15 January 2028"),
        ("Due in March 2027.", "March 2027"),
        ("Due in 2028.", "2028"),
        ("They meet at 7:30 am.", "7:30 am"),
        ("The budget is 25,000 €.", "25,000"),
        ("The budget is 2,500 USD.", "2,500"),
    ] {
        let flag = flag::<Text<1, 400>, DE>(MAIL, summary);
        assert!(flag.starts_with("not_stated: ") && flag.contains(figure), "{summary}: {flag}");
    }
}

#[test]
fn a_summary_may_use_the_scale_words_of_its_sources_locale() {
    let source =
        anteroom::evidence::Source::user("Prix : 3 cent").with_locale("fr".parse().unwrap());
    let request = Request::<One<String>>::new((), Sources::new().with("s", source));
    for (summary, flags) in [("Pour 3 cent", 0), ("For 300.", 0), ("Pour 4 cent", 1)] {
        let response = json!({"value": summary, "source_id": "s", "quote": "Prix"});
        assert_eq!(request.check(&response).unwrap().flags().len(), flags, "{summary}");
    }
}

#[test]
fn a_date_needs_its_day_in_the_source_but_not_its_year() {
    assert_eq!(flag::<String, NONE>("by 15 January", "By 2027-01-15."), "ok");
    for source in ["by January 2027", "by tomorrow"] {
        assert_ne!(flag::<String, NONE>(source, "By 2027-01-15."), "ok");
    }
}

#[test]
fn only_cited_sources_count_and_the_text_is_still_not_compared() {
    let sources = Sources::new().user("a", "Eight pages.").user("b", "Nine pages.");
    let request = Request::<One<Option<String>>>::new((), sources);
    for (id, flags) in [("a", 1), ("b", 0)] {
        let checked =
            request.check(&json!({"value": "9 pages", "source_id": id, "quote": "pages"})).unwrap();
        assert_eq!(checked.flags().len(), flags);
        let evidence = checked.evidence();
        assert!(!evidence.citations()[0].is_compared() && !evidence.is_from_user(""));
    }
}

#[test]
fn the_summary_of_an_inquiry_is_flagged_and_passes() {
    let response = changed(&valid_inquiry(), &[("/summary", json!("A site of ninety pages."))]);
    let checked = inquiry().check(&response).unwrap();
    assert_eq!(
        json!(checked.flags()),
        json!([{"path": "/summary", "code": "not_stated", "message": "the source does not state \"ninety\""}])
    );
}

#[test]
fn a_figure_in_another_values_quote_counts_only_with_the_sources_currency() {
    types! { struct Offer { summary: Cited<String>, price: Cited<u32> } }
    contract!(Offer);
    let is_flagged = |summary: &str| {
        let cited = |value: Value, quote| json!({"value": value, "source_id": "s", "quote": quote});
        let response = json!({"summary": cited(summary.into(), "All prices"), "price": cited(40.into(), "costs 40")});
        let sources =
            Sources::new().user("s", "All prices are in EUR. The lamp costs 40, and we need 3.");
        !Request::<Offer>::new((), sources).check(&response).unwrap().flags().is_empty()
    };
    assert_eq!(["For 40", "For €40", "3 for 40"].map(is_flagged), [false; 3]);
    assert_eq!(["For £40", "4 for 40"].map(is_flagged), [true; 2]);
}
