//! Which amounts of money a passage states. The expected readings are model-labelled.

use anteroom::types::Money;

use super::reading::{Cents, amounts};
use super::{NONE, flag};

#[test]
fn amounts_are_read_in_minor_units_and_bare_counts_are_no_rivals() {
    amounts(&[
        ("12,99 €", "12.99"),
        ("$1,250.00", "1250.00"),
        ("EUR12", "12.00"),
        ("1200", "1200.00"),
        ("12.5", "12.50"),
        ("0.1234", "0.1234"),
        ("3 x 12,99", "12.99"),
        ("3 for € 13", "13.00"),
        ("3 for 13 Euro", "13.00"),
        ("3 $12", "12.00"),
        ("3$ 12", "3$ 12"),
        ("3€12", "3.12"),
        ("3\n€ 12", "12.00"),
        ("12 €\n3 items", "12.00"),
        ("3 for 12,- each", "12.00"),
        ("3 for 12.– each", "12.00"),
        ("3 for 12, then", "3.00 and 12.00"),
        ("3 for 12- then", "3.00 and 12"),
        ("19 % MwSt. 2,47 €", "2.47"),
        ("7.5 percent on 20", "20.00"),
        ("99 cents", "0.99"),
        ("zwölf Euro", "12.00"),
        ("3 for 2 Mio. €", "2000000.00"),
        ("2 Mio. 3 Tage", "2000000.00 and 3.00"),
        ("12 euros and 50 cents", "12.50"),
        ("zwölf Euro fünfzig Cent", "12.50"),
        ("12 Euro 50", "12 Euro 50"),
        ("12 Euro und 50 Tassen", "12.00"),
        ("12 Euro 50 Euro", "12.00 and 50.00"),
        ("12 Euro 19 %", "12.00"),
        ("12 Euro 100 Cent", "12.00 and 1.00"),
        ("12,50 Euro 50 Cent", "12.50 and 0.50"),
        ("12 Euro ein Stück", "12.00"),
        ("12 € 50 Cent", "12.50"),
        ("12 Euro  50 Cent", "12.00 and 0.50"),
        ("credit -€12.99", "-12.99"),
        ("€-12.99", "-12.99"),
        ("-12.99", "-12.99"),
        ("-12 €", "-12.00"),
        ("12,99- €", "12,99"),
        ("12,99-13,99", "12.99 and 13.99"),
        ("1200 to «1300 €»", "1200.00 and 1300.00"),
        ("«€ 1200» to 1300", "1200.00 and 1300.00"),
        ("10 € bis «20 €»", "10.00 and 20.00"),
        ("Pos. 2 - «12,99 €»", "- 12,99 €"),
        ("Total: 12.10.", "12.10"),
        ("am 12.10. für 5,00", "5.00"),
        ("am 15.01.2027", ""),
        ("eine Rechnung", ""),
        ("3 for 1.250", "1.250"),
    ]);
    assert_eq!(flag::<Cents, NONE>("12,99 €", 1299), "ok");
    assert_eq!(flag::<Cents, NONE>("12,99 €", 129_900), "differs: the quote states 12.99");
    assert_eq!(flag::<Money<0, 9999, 0>, NONE>("¥1299", 1299), "ok");
    assert!(flag::<Cents, NONE>("12 Euro 50", 1250).starts_with("ambiguous"));
}

#[test]
fn an_amount_in_brackets_may_be_a_loss() {
    let code = |source| flag::<Cents, NONE>(source, 1200);
    for source in [
        "Net: ($12.00)",
        "Net   (12.00)",
        "Net\n(12.00)",
        "a loss of ($12.00) in May",
        "Net: ($12)",
    ] {
        assert!(code(source).starts_with("ambiguous"), "for {source}");
    }
    for source in ["twelve (12) dollars", "Net: ($12.00 in all)"] {
        assert_eq!(code(source), "ok", "for {source}");
    }
}
