//! A number is judged by its text, not by the double nearest to it.

use anteroom::decode;
use anteroom::types::Version;
use serde_json::{Number, Value, json};

use crate::support::decodes;

#[test]
fn a_fraction_is_no_integer_however_close_it_comes() {
    types! { #[serde(tag = "t")] enum Tagged { A { text: String, n: u64 } } }
    for text in
        ["0.99999999999999999", "1e-400", "8.0000000000000000001", "1e-99999999999999999999"]
    {
        decodes::<u64>(&[(text, "schema: wrong_type")]);
        decodes::<f32>(&[(text, "ok")]);
        decodes::<Tagged>(&[(
            &format!(r#"{{"t":"A","text":"\\\" 1.0 \\","n":{text}}}"#),
            "schema: wrong_type /n",
        )]);
    }
    assert!(decode::<Version<1>>(b"0.99999999999999999").is_err());
    assert_eq!(decode(b"[0.8e1, 800e-2, 0e-400, 8.00000000000000000000]"), Ok([8_u8, 8, 0, 8]));
}

#[test]
fn only_a_declared_float_rounds_an_integer() {
    for text in ["18446744073709551616", "-9223372036854775809", "9007199254740993.0"] {
        decodes::<Value>(&[(&format!("[1,{text}]"), "schema: invalid_value /1")]);
        decodes::<Number>(&[(text, "schema: invalid_value")]);
        decodes::<(f64, f32, Value)>(&[(&format!("[{text},{text},1]"), "ok")]);
    }
    decodes::<Value>(&[("[18446744073709551615, 1e30, 6.02e23]", "ok")]);
}

#[test]
fn one_whole_float_for_an_integer_does_not_change_the_others() {
    types! {
        #[serde(untagged)]
        enum Price { Cents(u64), Euros(f64) }
    }
    assert_eq!(decode(b"[8.0, 500.0, 2.0]"), Ok((8_u8, Price::Euros(500.0), json!(2.0))));
}
