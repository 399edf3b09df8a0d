//! Generated wordings: no right value is flagged, and every wrong one is.

use anteroom::types::Date;

use super::{NONE, flag};

fn english(n: usize) -> String {
    let small: Vec<_> = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(' ').collect();
    let tens: Vec<_> =
        "- - twenty thirty forty fifty sixty seventy eighty ninety".split(' ').collect();
    match (n / 100, n % 100 / 10, n % 10) {
        (0, 0 | 1, _) => small[n].into(),
        (0, ten, 0) => tens[ten].into(),
        (0, ten, one) => format!("{}-{}", tens[ten], small[one]),
        (hundred, 0, 0) => format!("{} hundred", small[hundred]),
        (hundred, ..) => format!("{} hundred and {}", small[hundred], english(n % 100)),
    }
}

fn german(n: usize) -> String {
    let small: Vec<_> = "null ein zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn".split(' ').collect();
    let tens: Vec<_> =
        "- - zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig".split(' ').collect();
    match (n / 100, n % 100 / 10, n % 10) {
        (0, 0, 1) => "eins".into(),
        (0, 0 | 1, _) => small[n].into(),
        (0, ten, 0) => tens[ten].into(),
        (0, ten, one) => format!("{}und{}", small[one], tens[ten]),
        (hundred, 0, 0) => format!("{}hundert", small[hundred]),
        (hundred, ..) => format!("{}hundert{}", small[hundred], german(n % 100)),
    }
}

#[test]
fn counts_from_1_to_200_in_digits_and_words() {
    for n in 1..=200 {
        let sentences = [
            format!("We would like {} pages by 9 March 2027.", english(n)),
            format!("Please quote for a {}-page site.", english(n)),
            format!("Wir möchten eine Website mit {} Seiten bis zum 15.01.2027.", german(n)),
            format!("Umfang: {n} Seiten, Start am 3. Mai 2027 um 10:30 Uhr."),
        ];
        for sentence in &sentences {
            assert_eq!(flag::<usize, NONE>(sentence, n), "ok", "for {sentence}");
            for wrong in
                [n + 1, n % 10, n % 100, n / 10, 1, 9, 15].into_iter().filter(|&wrong| wrong != n)
            {
                assert_ne!(flag::<usize, NONE>(sentence, wrong), "ok", "for {wrong} in {sentence}");
            }
        }
    }
}

#[test]
fn the_days_of_a_leap_year_in_four_spellings() {
    for ordinal in 1..=366 {
        let day = time::Date::from_ordinal_date(2028, ordinal).unwrap();
        let (d, m, name) = (day.day(), u8::from(day.month()), day.month());
        let right = Date::try_from(day).unwrap().to_string();
        let wrong = [
            format!("2028-{d:02}-{m:02}"),
            format!("2028-{m:02}-{:02}", d % 10),
            format!("2029-{m:02}-{d:02}"),
        ];
        for sentence in [
            format!("8 pages by {d} {name} 2028."),
            format!("due {name} {d}, 2028"),
            format!("bis {d}.{m}.2028"),
            format!("({right})"),
        ] {
            assert_eq!(flag::<Date, NONE>(&sentence, &*right), "ok", "for {sentence}");
            for wrong in
                wrong.iter().filter(|wrong| **wrong != right && wrong.parse::<Date>().is_ok())
            {
                assert_ne!(
                    flag::<Date, NONE>(&sentence, &**wrong),
                    "ok",
                    "for {wrong} in {sentence}"
                );
            }
        }
    }
}
