//! Checks a case list on all cores, in bounded memory, and hands the results over in order.
//!
//! A reader deals chunks of whole lines to the workers in turn, and their results are collected in
//! the same turn. Each queue holds two chunks, so a slow consumer stops the reading.

use std::collections::HashMap;
use std::io::{self, IsTerminal, Read, Write};
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;

use super::args::{Cases, ResponseOptions, naming_flags};
use super::case::Case;
use super::files::{self, SourceFolders};
use super::output::{Complaint, Status, complaint_line, print_complaints};
use super::results::Results;
use super::verdict::Outcome;
use crate::contract::{Contract, Request, Response, read_context};
use crate::debug_checks::debug_expect;

const CHUNK_BYTES: usize = 256 << 10;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

struct Chunk {
    first_line: usize,
    /// Whole lines, or `None` for one line that is too long.
    lines: Option<Vec<u8>>,
}

#[derive(Default)]
struct Done<T> {
    results: T,
    cases: usize,
    blocked: usize,
    /// What is to be said of the broken lines.
    broken: String,
    /// The ids that were looked up in a batch's results, with their lines.
    joined: Vec<(String, usize)>,
}

/// Adds one case's outcome to a chunk's results, on a worker's thread.
pub(super) type Note<T, C> = fn(&mut T, &Case, &Outcome<C>) -> Result<(), Complaint>;

/// `take` gets each chunk's results, and says whether to go on.
pub(super) fn run<T: Default + Send + 'static, C: Contract<Context: DeserializeOwned>>(
    cases: &Cases,
    reading: ResponseOptions,
    note: Note<T, C>,
    mut take: impl FnMut(T) -> Result<bool, Complaint>,
) -> Result<Status, Complaint> {
    let path = &cases.path;
    if cases.results.iter().chain([path]).filter(|path| files::is_stdin(path)).count() > 1 {
        return Err("only one file can come from standard input".into());
    }
    let input = files::open(path)?;
    let folders = SourceFolders::new(path, &reading.sources.folders)?;
    let answers = (!cases.results.is_empty())
        .then(|| Results::read(&cases.results).map(Arc::new))
        .transpose()?;
    let (mut queues, mut results, mut workers) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
        let ((queue, chunks), (finished, result)) = (sync_channel::<Chunk>(2), sync_channel(2));
        let (reading, answers, folders) = (reading.clone(), answers.clone(), folders.clone());
        workers.push(thread::spawn(move || {
            let mut worker =
                Worker { reading, answers, folders, note, context: String::new(), request: None };
            chunks.into_iter().all(|chunk| finished.send(worker.work(chunk)).is_ok())
        }));
        queues.push(queue);
        results.push(result);
    }
    // It is not joined on an early return, when it may be waiting for input that never comes.
    let reader = thread::spawn(move || deal(input, &queues));

    let (mut status, mut progress) = (Status::Passed, Progress::new());
    let mut first_lines = HashMap::new();
    for mut done in results.iter().cycle().map_while(|result| result.recv().ok()) {
        for (id, line) in done.joined {
            let first = *first_lines.entry(id).or_insert(line);
            if first != line {
                done.broken +=
                    &complaint_line(&format!("line {line}: its id is repeated from line {first}"));
            }
        }
        progress.make_room(!done.broken.is_empty());
        print_complaints(&done.broken);
        status = status.max(match (done.broken.len(), done.blocked) {
            (0, 0) => Status::Passed,
            (0, _) => Status::Blocked,
            _ => Status::OperatorFault,
        });
        if !take(done.results)? {
            // The remaining cases go unchecked, so neither "passed" nor "blocked" would be the whole truth.
            return Ok(Status::OperatorFault);
        }
        progress.advance(done.cases, done.blocked);
    }
    drop(results);
    if workers.into_iter().any(|worker| worker.join().is_err()) {
        return Err(
            "the contract's own code panicked, so the remaining cases were not checked".into()
        );
    }
    let read = reader.join().unwrap_or_else(|_| Err(io::Error::other("the reading broke off")));
    read.map_err(|error| files::unreadable(path, &error))?;
    drop(progress);
    let unused = answers
        .map(|answers| {
            answers.broken.clone() + &answers.unclaimed(|id| first_lines.contains_key(id))
        })
        .unwrap_or_default();
    print_complaints(&unused);
    Ok(if unused.is_empty() { status } else { Status::OperatorFault })
}

/// Sends on whatever whole lines have arrived, so that a slow producer gets prompt verdicts.
fn deal(mut input: impl Read, queues: &[SyncSender<Chunk>]) -> io::Result<()> {
    let (mut turn, mut line) = (queues.iter().cycle(), 1);
    let mut send = |lines: Option<Vec<u8>>| {
        let chunk = Chunk { first_line: line, lines };
        line += chunk.lines.as_ref().map_or(1, |lines| memchr::memchr_iter(b'\n', lines).count());
        turn.next().is_some_and(|queue| queue.send(chunk).is_ok())
    };
    let (mut buffer, mut pending, mut is_skipping) = (vec![0; CHUNK_BYTES], Vec::new(), false);
    loop {
        let mut fresh = match input.read(&mut buffer) {
            Ok(0) => break,
            Ok(count) => debug_expect(buffer.get(..count), "a read fits its buffer"),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(error),
        };
        let line_end = memchr::memchr(b'\n', fresh);
        if !is_skipping && pending.len() + line_end.unwrap_or(fresh.len()) > files::MAX_BYTES {
            (pending, is_skipping) = (Vec::new(), true);
            send(None);
        }
        if is_skipping {
            fresh = line_end.and_then(|end| fresh.get(end + 1..)).unwrap_or_default();
            is_skipping = line_end.is_none();
        }
        let (whole, rest) = fresh.split_at(memchr::memrchr(b'\n', fresh).map_or(0, |end| end + 1));
        pending.extend_from_slice(whole);
        if !whole.is_empty() && !send(Some(std::mem::take(&mut pending))) {
            return Ok(());
        }
        pending.extend_from_slice(rest);
    }
    send(Some(pending));
    Ok(())
}

struct Worker<T, C: Contract> {
    reading: ResponseOptions,
    answers: Option<Arc<Results>>,
    folders: SourceFolders,
    note: Note<T, C>,
    /// The latest context and its request, so that its sources are read once. A list whose cases
    /// share one context takes two fifths longer without this.
    context: String,
    request: Option<Request<C>>,
}

impl<T: Default, C: Contract<Context: DeserializeOwned>> Worker<T, C> {
    fn work(&mut self, Chunk { first_line, lines }: Chunk) -> Done<T> {
        let mut done = Done::default();
        let Some(lines) = lines else {
            done.broken = complaint_line(&format!(
                "line {first_line}: it is longer than {} MiB",
                files::MAX_MIB
            ));
            return done;
        };
        let mut start = 0;
        for (end, line) in memchr::memchr_iter(b'\n', &lines).chain([lines.len()]).zip(first_line..)
        {
            if let Err(cause) = self.check(
                debug_expect(lines.get(start..end), "a line of this block"),
                line,
                &mut done,
            ) {
                done.broken += &complaint_line(&format!("line {line}: {cause}"));
            }
            start = end + 1;
        }
        done
    }

    fn check(&mut self, bytes: &[u8], line: usize, done: &mut Done<T>) -> Result<(), Complaint> {
        let Some(case) = Case::read(bytes, line)? else { return Ok(()) };
        // A case with a broken context still has its result.
        let id = self.answers.as_ref().and_then(|_| case.id_text());
        done.joined.extend(id.clone().map(|id| (id, line)));
        let request = match self.request.take().filter(|_| self.context == case.context) {
            Some(same) => same,
            None => {
                case.context.clone_into(&mut self.context);
                let request =
                    read_context(case.context.as_bytes(), &|name| self.folders.read(name));
                self.reading.configure(request.map_err(|cause| format!("context: {cause}"))?)
            }
        };
        let request = self.request.insert(request);
        // A refusal's audit record would add a third to a list with many of them, and is never printed.
        let outcome = match &self.answers {
            None => request.check_without_audit(self.reading.response(&case.response()?)),
            Some(answers) => {
                let id =
                    id.ok_or("--results needs an \"id\" in each case, as a string or a number")?;
                answers.body(&id).and_then(|(provider, body)| {
                    request.check_without_audit(Response::body(provider, body))
                })
            }
        };
        let outcome = outcome.map_err(naming_flags);
        (self.note)(&mut done.results, &case, &outcome)?;
        done.cases += 1;
        done.blocked += usize::from(outcome.is_err());
        Ok(())
    }
}

/// A line of counts on standard error, if that is a terminal.
struct Progress {
    cases: usize,
    blocked: usize,
    is_wanted: bool,
    shares_terminal: bool,
    /// When the line was drawn, while it is on the screen.
    drawn: Option<Instant>,
}

impl Progress {
    fn new() -> Self {
        let (is_wanted, shares_terminal) = (io::stderr().is_terminal(), io::stdout().is_terminal());
        Self { cases: 0, blocked: 0, is_wanted, shares_terminal, drawn: None }
    }

    fn advance(&mut self, cases: usize, blocked: usize) {
        (self.cases, self.blocked) = (self.cases + cases, self.blocked + blocked);
        if self.is_wanted && self.drawn.is_none_or(|then| then.elapsed() >= PROGRESS_INTERVAL) {
            let _ = write!(io::stderr(), "\r{} checked, {} blocked", self.cases, self.blocked);
            self.drawn = Some(Instant::now());
        }
    }

    fn make_room(&mut self, for_complaints: bool) {
        if (for_complaints || self.shares_terminal) && self.drawn.take().is_some() {
            let _ = write!(io::stderr(), "\r\x1b[K");
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.make_room(true);
    }
}
