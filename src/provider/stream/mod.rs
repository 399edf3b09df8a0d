//! Streamed responses. Each provider's events are joined into what its whole body would hold, and
//! the reader of that body then judges it.

mod anthropic;
mod bedrock;
mod chat;
mod draft;
mod frames;
mod gemini;
mod interactions;
mod ollama;
mod openai;
mod partial_args;

use std::fmt;

use serde_json::value::RawValue;

use self::draft::Budget;
use self::frames::{Frame, Frames};
use super::Provider;
use super::envelope::parse;
use super::error::{BodyError, MAX_BYTES, Read};
use super::turn::{Reply, Turn};
use crate::rejection::Rejection;

/// A streamed response that is being read, from [`Provider::stream`].
///
/// It hands over nothing until the provider has said that the turn is finished. It keeps only what
/// belongs to the turn, so a stream may be of any length. One event, and the turn itself, may each take
/// [`MAX_BODY_BYTES`](Provider::MAX_BODY_BYTES). `Debug` shows none of its content.
///
/// ```
/// use anteroom::provider::Provider;
///
/// let mut stream = Provider::OpenAi.stream();
/// stream.push(r#"data: {"choices": [{"delta": {"content": "Hel"#)?;
/// stream.push("lo\"}}]}\n\n")?;
/// stream.push("data: {\"choices\": [{\"delta\": {}, \"finish_reason\": \"stop\"}]}\n\n")?;
/// assert_eq!(stream.finish()?.text(), "Hello");
/// # Ok::<(), anteroom::Rejection>(())
/// ```
pub struct Stream {
    frames: Frames,
    events: Events,
    budget: Budget,
    failure: Option<BodyError>,
}

enum Events {
    OpenAi(openai::Events),
    Anthropic(anthropic::Events),
    Gemini(gemini::Events),
    Interactions(interactions::Events),
    Bedrock(bedrock::Events),
    Ollama(ollama::Events),
}

impl Stream {
    /// Takes the next bytes of the HTTP body. They may be cut anywhere, even inside a character.
    ///
    /// # Errors
    ///
    /// As soon as the provider reports an error, an event cannot be read, or a limit is passed. You can
    /// then hang up. Every later call, and [`finish`](Self::finish), gives the same rejection.
    pub fn push(&mut self, bytes: impl AsRef<[u8]>) -> Result<(), Rejection> {
        self.read(bytes.as_ref()).map_err(rejection)
    }

    /// Takes one event that your client has already cut out of the stream, in place of [`push`](Self::push):
    /// a server-sent event's name and data, or the `:event-type` and the payload of one of Bedrock's frames.
    ///
    /// ```
    /// let mut stream = anteroom::provider::Provider::Bedrock.stream();
    /// stream.push_event("contentBlockDelta", r#"{"contentBlockIndex": 0, "delta": {"text": "Hi"}}"#)?;
    /// stream.push_event("messageStop", r#"{"stopReason": "end_turn"}"#)?;
    /// assert_eq!(stream.finish()?.text(), "Hi");
    /// # Ok::<(), anteroom::Rejection>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`push`](Self::push).
    pub fn push_event(&mut self, name: &str, data: impl AsRef<[u8]>) -> Result<(), Rejection> {
        if self.failure.is_none() {
            self.failure = self.events.take_named(name, data.as_ref(), &mut self.budget).err();
        }
        self.failure.map(rejection).map_or(Ok(()), Err)
    }

    /// Ends the stream, and gives the turn that the same response as one body would give.
    ///
    /// # Errors
    ///
    /// As for [`Provider::turn`]. A stream that ends before its stop reason, or
    /// inside an event, is `unfinished`.
    pub fn finish(self) -> Result<Turn, Rejection> {
        self.turn().and_then(Turn::whole).map_err(rejection)
    }

    /// As [`finish`](Self::finish), for a turn that may [pause](Provider::reply).
    ///
    /// # Errors
    ///
    /// As for [`finish`](Self::finish), except for a pause.
    pub fn reply(self) -> Result<Reply, Rejection> {
        self.turn().and_then(Turn::into_reply).map_err(rejection)
    }

    pub(super) fn new(provider: Provider) -> Self {
        let events = match provider {
            Provider::OpenAi | Provider::OpenAiResponses => Events::OpenAi(Default::default()),
            Provider::Anthropic => Events::Anthropic(Default::default()),
            Provider::Gemini => Events::Gemini(Default::default()),
            Provider::GeminiInteractions => Events::Interactions(Default::default()),
            Provider::Bedrock => Events::Bedrock(Default::default()),
            Provider::Ollama => Events::Ollama(Default::default()),
        };
        let frames = Frames::new(matches!(provider, Provider::Ollama | Provider::Bedrock));
        Self { frames, events, budget: Budget::default(), failure: None }
    }

    fn read(&mut self, bytes: &[u8]) -> Read<()> {
        let Self { frames, events, budget, failure } = self;
        if failure.is_none() {
            *failure = frames.push(bytes, &mut |event| events.take(event, budget)).err();
        }
        failure.map_or(Ok(()), Err)
    }

    fn turn(self) -> Read<Turn> {
        let Self { frames, mut events, mut budget, failure } = self;
        failure.map_or(Ok(()), Err)?;
        match frames.finish(&mut |event| events.take(event, &mut budget))? {
            Frame::Events => events.finish(),
            Frame::Body(body) => events.body(&body, &mut budget),
        }
    }
}

impl Events {
    fn take_named(&mut self, name: &str, data: &[u8], budget: &mut Budget) -> Read<()> {
        if data.len() > MAX_BYTES {
            return Err(BodyError::StreamTooLarge);
        }
        match (self, str::from_utf8(data.trim_ascii()).or(Err(BodyError::Malformed))?) {
            (Self::Bedrock(events), data) => events.take_named(name, data, budget),
            (_, data) if name == "error" => Err(BodyError::reported(data)),
            (_, "") => Ok(()),
            (events, data) => events.take(data, budget),
        }
    }

    fn take(&mut self, event: &str, budget: &mut Budget) -> Read<()> {
        match self {
            Self::OpenAi(events) if event == "[DONE]" => {
                events.end();
                Ok(())
            }
            // Routers add this marker to the streams of every API.
            _ if event == "[DONE]" => Ok(()),
            Self::OpenAi(events) => events.take(event, budget),
            Self::Anthropic(events) => events.take(event, budget),
            Self::Gemini(events) => events.take(event, budget),
            Self::Interactions(events) => events.take(event, budget),
            Self::Bedrock(events) => events.take(event, budget),
            Self::Ollama(events) => events.take(event, budget),
        }
    }

    fn finish(self) -> Read<Turn> {
        match self {
            Self::OpenAi(events) => events.finish(),
            Self::Anthropic(events) => events.finish(),
            Self::Gemini(events) => events.finish(),
            Self::Interactions(events) => events.finish(),
            Self::Bedrock(events) => events.finish(),
            Self::Ollama(events) => events.finish(),
        }
    }

    /// Reads plain JSON that came in place of events: an HTTP error, a server that does not stream,
    /// or the array of events that Gemini sends without `alt=sse`.
    fn body(mut self, body: &str, budget: &mut Budget) -> Read<Turn> {
        match self {
            Self::Gemini(_) if body.starts_with('[') => {
                let events: Vec<&RawValue> = parse(body).or(Err(BodyError::Unfinished(None)))?;
                events.iter().try_for_each(|event| self.take(event.get(), budget))?;
                self.finish()
            }
            Self::OpenAi(_) => super::openai::read(body),
            Self::Anthropic(_) => super::anthropic::read(body),
            Self::Gemini(_) => super::gemini::read(body),
            Self::Interactions(_) => super::interactions::read(body),
            Self::Bedrock(_) => super::bedrock::read(body),
            Self::Ollama(_) => super::ollama::read(body),
        }
    }
}

fn rejection(error: BodyError) -> Rejection {
    if error == BodyError::Malformed { BodyError::MalformedStream } else { error }.into()
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream").finish_non_exhaustive()
    }
}

/// So that `std::io::copy` can fill it from a response. A refusal is the error's source, and
/// [`finish`](Stream::finish) gives it too.
impl std::io::Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.push(bytes).map(|()| bytes.len()).map_err(std::io::Error::other)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
