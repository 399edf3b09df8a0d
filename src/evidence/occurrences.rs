//! Finds everywhere that texts stand in a source as whole tokens, with no quote to point the way.

use std::ops::Range;

use super::fold::{Folded, Folding, Spaces};
use super::groups::{is_one_identifier, stands_whole};
use super::search::{self, Matches, Shared, Wanted};
use super::token_boundaries::split;

/// How the whitespace in a text is compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Spacing {
    /// Any run of whitespace matches any other, line breaks included.
    Words,
    /// All whitespace is ignored, since an IBAN may be printed over two lines.
    Iban,
    /// Spaces that group an identifier are ignored, in the text and in the source.
    Identifier,
    /// Letter case and all that parts words are ignored.
    Name,
}

/// For each text, in order, the byte ranges of `source` where it stands whole. A blank text stands
/// nowhere, and equal texts share one result. `fold` is the request's folding of quotes.
///
/// One call folds the source and passes over it once, or twice if it breaks words over lines. So
/// give it all texts at once.
pub(super) fn occurrences(
    source: &str,
    texts: &[&str],
    spacing: Spacing,
    fold: bool,
) -> Shared<Matches> {
    let spaces = match spacing {
        Spacing::Words => Spaces::Single,
        Spacing::Identifier | Spacing::Iban => Spaces::Dropped,
        Spacing::Name => Spaces::AsInNames,
    };
    let form = Folding { typography: fold, spaces };
    Shared::new(texts, |texts| {
        let needles: Vec<_> = texts.iter().map(|text| form.needle(text)).collect();
        let is_whole = |range: &Range<usize>| stands_whole(source, range);
        let mut all =
            search::folded(&Folded::in_form(source, form), &needles, Wanted::AllWhere(&is_whole));
        if spacing == Spacing::Identifier {
            for matches in &mut all {
                matches.ranges.retain(|range| is_one_identifier(source, range));
            }
        }
        if spacing == Spacing::Name {
            for (matches, text) in all.iter_mut().zip(texts) {
                matches.ranges.retain(|range| is_same_name(split(source, range.clone()).1, text));
            }
        }
        all
    })
}

/// Whether two texts that are equal without their separators are one name. The separators of an address
/// or a path count: `my-bank.com` is not `mybank.com`. Nor does a name run on into another cell.
pub(super) fn is_same_name(written: &str, name: &str) -> bool {
    let is_address = |text: &str| {
        let has_domain = text.as_bytes().windows(4).any(|it| {
            matches!(it, [a, b'.', b, c] if a.is_ascii_alphanumeric() && b.is_ascii_alphabetic() && c.is_ascii_alphabetic())
        });
        has_domain
            || text.contains('@')
            || text.contains(['/', '\\']) && text.contains(char::is_alphabetic)
    };
    // A sentence may hold an address, so they are compared word by word.
    let addresses = |text: &str| -> Vec<String> {
        let words = text.split_whitespace().filter(|word| is_address(word));
        words
            .map(|word| {
                word.trim_start_matches(['"', '\'', '('])
                    .trim_end_matches(|c| ".,:'\"()".contains(c))
                    .replace("\\_", "_")
                    .to_lowercase()
            })
            .collect()
    };
    !written.contains('\t') && addresses(written) == addresses(name)
}

#[cfg(test)]
mod tests {
    use super::Spacing::{Identifier, Words};
    use super::*;

    fn found<'a>(source: &'a str, text: &str, spacing: Spacing, fold: bool) -> Vec<&'a str> {
        let all = occurrences(source, &[text], spacing, fold);
        let ranges = all.iter().flat_map(|matches| matches.ranges.clone());
        ranges.filter_map(|range| source.get(range)).collect()
    }

    #[test]
    fn a_text_is_found_wherever_it_stands_whole() {
        let all =
            occurrences("RE-41, RE-41-B (RE-41)", &["RE-41", " ", "B", "RE-41"], Words, false);
        let ranges: Vec<_> = all.iter().map(|matches| matches.ranges.to_vec()).collect();
        assert_eq!(ranges, [vec![0..5, 16..21], vec![], vec![], vec![0..5, 16..21]]);
        assert_eq!(found("ba a a a", "a a", Words, false), ["a a", "a a"]);
    }

    #[test]
    fn one_run_of_whitespace_matches_another() {
        let source = "Rye\r\n  bread, Rye bread, Ryebread";
        assert_eq!(found(source, " Rye  bread\n", Words, false), ["Rye\r\n  bread", "Rye bread"]);
    }

    #[test]
    fn an_identifier_is_found_however_it_is_grouped() {
        let source = "a  AB 12 cd, AB12cd, AB12\ncd, AB12cde";
        assert_eq!(found(source, "A B12cd", Identifier, false), ["AB 12 cd", "AB12cd"]);
    }

    #[test]
    fn typography_counts_unless_it_is_folded() {
        let source = "Oﬃce’s Rech-\nnung";
        assert_eq!(found(source, "Office's Rechnung", Words, false), [""; 0]);
        assert_eq!(found(source, "Office's Rechnung", Words, true), [source]);
        assert_eq!(found("ﬁnd", "ind", Words, true), [""; 0]);
    }

    #[test]
    fn thousands_of_texts_are_all_found() {
        let texts: Vec<_> = (0..5_000).flat_map(|n| [format!("Item {n}"), "each".into()]).collect();
        let texts: Vec<_> = texts.iter().map(String::as_str).collect();
        let all = occurrences(&texts.join("\n"), &texts, Words, true);
        let counts = all.iter().map(|matches| (matches.ranges.len(), matches.is_partial));
        assert!(counts.eq([(1, false), (5_000, false)].repeat(5_000)));
    }

    #[test]
    fn a_search_that_is_cut_short_says_so_and_hides_no_rare_text() {
        let mut texts: Vec<_> = (1..100).map(|n| "a ".repeat(n)).collect();
        texts.push("end".into());
        let texts: Vec<_> = texts.iter().map(String::as_str).collect();
        let all = occurrences(&("a ".repeat(10_000) + "end"), &texts, Words, false);
        assert!(all.iter().take(99).all(|matches| matches.is_partial));
        assert!(all.iter().last().is_some_and(|end| end.ranges.len() == 1 && !end.is_partial));
    }
}
