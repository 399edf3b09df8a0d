//! Only the words around a quote are read of a long source. That changes no verdict.

use anteroom::types::{Date, Money};
use proptest::prelude::*;

use super::*;
use crate::support::seeded;

const PIECES: &str = "8¦12¦250¦1,250.00¦2.500¦15.¦2027¦1/2¦15.01.2027¦$¦€¦EUR¦%¦-¦(¦)¦,¦.¦\n¦eight¦twenty¦hundred¦\
    thousand¦million¦acht¦und¦and¦a¦half¦to¦or¦not¦no¦between¦about¦minus¦January¦next¦last¦year¦week¦Friday¦the¦of¦\
    days¦after¦before¦at¦pm¦pages¦cents¦in thousands¦credit";

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_quote_states_the_same_in_a_long_source_as_in_a_short_one(
        pieces in prop::collection::vec(prop::sample::select(Vec::from_iter(PIECES.split('¦'))), 70),
        (start, length) in (28..38_usize, 1..5_usize),
    ) {
        let [before, quote, after] = [0..start, start..start + length, start + length..70].map(|it| pieces[it].join(" "));
        prop_assume!(quote.contains(char::is_alphanumeric));
        let verdicts = |margin: usize| {
            let text = format!("{0}\n\n{before} «{quote}» {after}\n\n{0}", "word ".repeat(margin));
            [
                flag::<i64, US>(&text, 12),
                flag::<Money, DE>(&text, 250),
                flag::<Date, GB>(&text, "2027-01-15"),
            ]
        };
        prop_assert_eq!(verdicts(200), verdicts(1));
    }
}
