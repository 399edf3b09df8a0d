//! Any split of a stream gives the same turn or rejection, and no turn comes without a stop reason.
//!
//! The first byte chooses the provider, and the next four the lengths of the pieces.

#![no_main]

use anteroom::Rejection;
use anteroom::provider::Provider::{self, *};
use anteroom::provider::Turn;
use anteroom_fuzz::{assert_clean, assert_no_marker};

/// Each provider, and the words of which a finished turn must have one.
const PROVIDERS: [(Provider, &[&str]); 4] = [
    (OpenAi, &["stop", "tool_calls", "function_call", "completed"]),
    (Anthropic, &["end_turn", "tool_use"]),
    (Gemini, &["STOP"]),
    (Ollama, &["stop"]),
];

fn read<'a>(provider: Provider, pieces: impl Iterator<Item = &'a [u8]>) -> Result<Turn, Rejection> {
    let mut stream = provider.stream();
    for piece in pieces {
        if let Err(refusal) = stream.push(piece) {
            assert_eq!(stream.push("\n\n").as_ref(), Err(&refusal));
            assert_eq!(stream.finish().as_ref().err(), Some(&refusal));
            return Err(refusal);
        }
    }
    stream.finish()
}

anteroom_fuzz::target!(fuzz);

fn fuzz(data: &[u8]) {
    let Some(([which, lengths @ ..], bytes)) = data.split_first_chunk::<5>() else { return };
    let (provider, stop_words) = PROVIDERS[usize::from(which % 4)];
    // The piece of one byte makes sure of an end, since the others may be empty.
    let (mut lengths, mut rest) = (lengths.iter().chain(&[1]).cycle(), bytes);
    let pieces = std::iter::from_fn(|| {
        let length = usize::from(lengths.next()? % 64).min(rest.len());
        if rest.is_empty() { None } else { rest.split_off(..length) }
    });
    match (read(provider, [bytes].into_iter()), read(provider, pieces)) {
        (Ok(whole), Ok(split)) => {
            assert_eq!((whole.text(), whole.calls()), (split.text(), split.calls()));
            assert_eq!(whole.messages(), split.messages());
            assert_no_marker((&whole, whole.calls()));
            let text = String::from_utf8_lossy(bytes);
            let may_stop =
                text.contains("\\u") || stop_words.iter().any(|word| text.contains(word));
            assert!(may_stop, "a turn without a stop reason");
        }
        (whole, split) => {
            assert_eq!(whole.as_ref().err(), split.as_ref().err());
            assert_clean(&whole.unwrap_err());
        }
    }
}
