//! What multiplies or divides a number. The expected readings are model-labelled.

use super::reading::{amounts, counts};
use super::{NONE, flag};

#[test]
fn a_scale_or_a_part_of_one_is_never_left_out() {
    counts(&[
        ("half a million users", "500000"),
        ("half «a million» users", "500000"),
        ("a half-million users", "500000"),
        ("eine halbe «Million Nutzer»", "500000"),
        ("half of 8", "8"),
        ("a quarter of a million users", "a million"),
        ("anderthalb Millionen", "1500000"),
        ("2M users", "2000000"),
        ("2m users", "2m"),
        ("5 m of cable", "5"),
        ("5 k of cable", "5 k"),
        ("5 t of steel", "5"),
        ("flat 5 B", "5"),
        ("1.5B rows", "1.5B"),
        ("3 mil", "3 mil"),
        ("«5» lakh", "500000"),
        ("2 crore", "20000000"),
        ("1.5 trillion", "1500000000000"),
        ("negative «five» degrees", "-5"),
        ("250St. je Karton", "250"),
        ("two point five", "2.5"),
        ("zwei Komma fünf", "2.5"),
        ("two point ten", "2.1"),
        ("two point zero five", "2.05"),
        ("two point five five", "2.55"),
    ]);
    amounts(&[
        ("«€5»m budget", "5000000.00"),
        ("5 M €", "5000000.00"),
        ("$1.5B", "1500000000.00"),
        ("$3 mil", "$3 mil"),
        ("€ 5 k", "5000.00"),
        ("5 T€", "5000.00"),
        ("5 t € 12", "12.00"),
        ("5 m €12", "12.00"),
        ("$5 grand", "5000.00"),
        ("five grand", "five grand"),
        ("85p each", "0.85"),
        ("85¢ each", "0.85"),
        ("85 p", "85.00"),
        ("1.350,– Euro", "1350.00"),
        ("CHF 1,350.-", "1350.00"),
        ("1.350, -", "1.350"),
        ("1.350 ,-", "1.350"),
    ]);
    for (source, value) in [
        ("two thirds of the staff", 2),
        ("«two» thirds", 2),
        ("zwei Drittel", 2),
        ("one half", 1),
        ("2M users", 2),
        ("nur ein paar Stühle", 1),
        ("the 21st", 21),
    ] {
        assert_ne!(flag::<u8, NONE>(source, value), "ok", "for {source}");
    }
    for source in ["two third-party plugins", "2 half days", "ein paar Bilder, 2 Seiten"] {
        assert_eq!(flag::<u8, NONE>(source, 2), "ok", "for {source}");
    }
}

#[test]
fn a_run_of_scales_across_a_line_break_is_no_panic() {
    assert_ne!(flag::<u8, NONE>("billionbillion-\nmilliarde", 1), "ok");
    counts(&[("acht-\nzehnte", ""), ("acht-\nzehnseitig", "18")]);
}
