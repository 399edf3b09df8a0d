//! What a command leaves behind: its output, its complaints and its exit status.

use std::io::{self, Write};

use serde::Serialize;

use crate::printable::{escape_json_hazards, printable};

/// Characters of a complaint, which may quote the operator's own file.
const COMPLAINT_CAP: usize = 400;

/// How a run ends. The worst of what happened wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    #[default]
    Passed,
    Blocked,
    OperatorFault,
}

impl Status {
    pub(super) fn of<T, E>(outcome: &Result<T, E>) -> Self {
        if outcome.is_ok() { Self::Passed } else { Self::Blocked }
    }
}

/// What is wrong with the call or the operator's files. It is never a verdict on the model.
pub(super) type Complaint = String;

pub(super) fn print_json(value: &impl Serialize) -> Result<Status, Complaint> {
    let json = serde_json::to_string_pretty(value).map_err(|error| error.to_string())? + "\n";
    print(&escape_json_hazards(&json)).map(|_| Status::Passed)
}

/// Writes to standard output, and says whether anyone is still reading.
pub(super) fn print(text: &str) -> Result<bool, Complaint> {
    let mut output = io::stdout().lock();
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(format!("cannot write the output: {error}")),
    }
}

pub(super) fn complain(complaint: &str) {
    print_complaints(&complaint_line(complaint));
}

pub(super) fn complaint_line(complaint: &str) -> String {
    format!("error: {}\n", printable(complaint, COMPLAINT_CAP))
}

/// Standard error has no buffer, so it is given whole lines, and many at once.
pub(super) fn print_complaints(lines: &str) {
    // If standard error is closed too, the exit status is all that is left.
    let _ = io::stderr().write_all(lines.as_bytes());
}
