//! Which flag a value gets beside its quote. The expected readings are model-labelled.

use anteroom::types::{Date, Text};
use serde_json::{Value, json};

use super::{NONE, flag};
use crate::support::{changed, inquiry_about, read, valid_inquiry};

#[test]
fn the_fixtures_are_flagged_as_labelled() {
    let mut count = 0;
    for case in read("values-and-quotes.jsonl")
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
    {
        let reference = |field: &Value| json!({"source_id": "brief-01", "field": field, "quote": case["quote"]});
        let references = json!([
            reference(&json!("summary")),
            reference(&json!("category")),
            reference(&case["field"])
        ]);
        let path = format!("/{}", case["field"].as_str().unwrap());
        let changes = [
            ("/requested_pages", json!(null)),
            ("/deadline", json!(null)),
            (&*path, case["value"].clone()),
            ("/source_refs", references),
        ];
        let checked = inquiry_about(case["source"].as_str().unwrap())
            .check(&changed(&valid_inquiry(), &changes))
            .unwrap();
        let flagged: Vec<_> = checked.flags().iter().map(|flag| flag.path().to_string()).collect();
        assert_eq!(
            flagged,
            if case["flagged"] == true { vec![path] } else { vec![] },
            "for {case}"
        );
        count += 1;
    }
    assert_eq!(count, 46);
}

#[test]
fn a_flag_says_which_doubt_there_is() {
    let cases = [
        (flag::<u8, NONE>("acht Seiten, 8 Seiten", 8), "ok"),
        (flag::<u8, NONE>("acht Seiten", 9), "differs: the quote states 8"),
        (flag::<u8, NONE>("a few pages", 3), "not_stated: the quote does not state this value"),
        (flag::<u8, NONE>("8 pages, 9 shops", 8), "one_of_several: the quote also states 9"),
        (
            flag::<u8, NONE>("1, 2, 3, 4, 5, 6, 7", 0),
            "differs: the quote states 1, 2, 3, 4, 5 and more",
        ),
        (
            flag::<u16, NONE>("1.250 Stück", 1250),
            r#"ambiguous: the quote leaves it open: "1.250" may be 1250 or 1.25"#,
        ),
        (
            flag::<u16, NONE>("1.250 Stück, 3 Kisten", 1250),
            "one_of_several: the quote also states 3",
        ),
        (
            flag::<u8, NONE>("eine Website", 1),
            r#"ambiguous: the quote leaves it open: "eine" may be no exact count"#,
        ),
        (
            flag::<Date, NONE>("03/04/2027", "2027-03-04"),
            r#"ambiguous: the quote leaves it open: "03/04/2027" may have the day or the month first"#,
        ),
        (
            flag::<Date, NONE>("15 January", "2027-01-15"),
            r#"ambiguous: the quote leaves it open: "15 January" has no year"#,
        ),
        (
            flag::<Date, NONE>("January 2027", "2027-01-15"),
            r#"ambiguous: the quote leaves it open: "January 2027" has no day"#,
        ),
        (
            flag::<Date, NONE>("15.01.27", "2027-01-15"),
            r#"ambiguous: the quote leaves it open: "15.01.27" has no century"#,
        ),
        (
            flag::<Date, NONE>("03/04/27", "2027-03-04"),
            r#"ambiguous: the quote leaves it open: "03/04/27" may have the day or the month first"#,
        ),
        (flag::<Date, NONE>("15.01.27", "2028-01-15"), "differs: the quote states 15.01.27"),
        (flag::<Date, NONE>("15 January", "2027-02-15"), "differs: the quote states 15 January"),
        (flag::<f64, NONE>("2,50 kg", 2.5), "ok"),
        (flag::<f32, NONE>("0.1 kg", 0.2), "differs: the quote states 0.1"),
        (flag::<Option<u8>, NONE>("8", 9), "differs: the quote states 8"),
        (flag::<Option<u8>, NONE>("8", Value::Null), "ok"),
        (flag::<Text<1, 9>, NONE>("8", "many"), "ok"),
    ];
    for (actual, expected) in cases {
        assert_eq!(actual, expected);
    }
}
