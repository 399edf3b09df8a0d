//! The stretch of the sources that is most like a text which they do not hold.

use super::document::{Document, Place};

/// A longer text is no name or code, and its likeness to anything says little.
const LONGEST: usize = 200;

/// The run of as many words that shares the most pairs of letters with `text`, if it shares half.
/// It takes one pass over the documents.
pub(super) fn nearest(documents: &[Document], text: &str) -> Option<(Place, String)> {
    let mut wanted = [0_u64; 1 << 10];
    for pair in pairs(text).filter(|_| text.len() <= LONGEST) {
        wanted.get_mut(pair / 64).into_iter().for_each(|bits| *bits |= 1 << (pair % 64));
    }
    let is_wanted =
        |pair: &usize| wanted.get(pair / 64).is_some_and(|bits| bits >> (pair % 64) & 1 == 1);
    let (own, count) = (pairs(text).count(), text.split_whitespace().count().clamp(1, LONGEST));
    let mut best = None::<(usize, Place)>;
    for document in documents {
        let mut window = std::collections::VecDeque::new();
        let (mut shared, mut all) = (0, 0);
        for word in document.text.split_whitespace() {
            let word = word.trim_end_matches([',', '.', ';', ':']);
            let scores = (pairs(word).filter(is_wanted).count(), pairs(word).count());
            window.push_back((document.range_of(word), scores));
            (shared, all) = (shared + scores.0, all + scores.1);
            if let Some((_, scores)) = (window.len() > count).then(|| window.pop_front()).flatten()
            {
                (shared, all) = (shared - scores.0, all - scores.1);
            }
            let percent = 200 * shared.min(own) / (own + all).max(1);
            if percent >= 50 && best.is_none_or(|(best, _)| percent > best) {
                best =
                    Some((percent, document.place(window.front()?.0.start..window.back()?.0.end)));
            }
        }
    }
    let (_, place) = best?;
    Some((place, format!("\"{}\"", documents.get(place.document)?.get(place.bytes()))))
}

fn pairs(text: &str) -> impl Iterator<Item = usize> {
    let pairs = text.split_whitespace().flat_map(|word| word.bytes().zip(word.bytes().skip(1)));
    pairs.map(|(a, b)| {
        usize::from(a.to_ascii_lowercase()) << 8 | usize::from(b.to_ascii_lowercase())
    })
}
