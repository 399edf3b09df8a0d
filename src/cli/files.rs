//! Reading the operator's files, never more of one than its limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::output::Complaint;
use crate::contract::{Contract, Request, read_context};

/// The largest context file, and the longest line of a case list, in MiB.
pub(super) const MAX_MIB: usize = 64;
pub(super) const MAX_BYTES: usize = MAX_MIB << 20;

pub(super) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub(super) fn open(path: &Path) -> Result<Box<dyn Read + Send>, Complaint> {
    match is_stdin(path) {
        true => Ok(Box::new(io::stdin())),
        false => Ok(Box::new(File::open(path).map_err(|error| unreadable(path, &error))?)),
    }
}

pub(super) fn unreadable(path: &Path, error: &io::Error) -> Complaint {
    format!("cannot read {}: {error}", path.display())
}

/// Up to `limit` bytes, and one more if there are more.
pub(super) fn read(path: &Path, limit: usize) -> Result<Vec<u8>, Complaint> {
    let mut bytes = Vec::new();
    open(path)?
        .take(limit as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| unreadable(path, &error))?;
    Ok(bytes)
}

/// The text of a file that an operator saved.
pub(super) fn text(path: &Path, max_mib: usize) -> Result<String, Complaint> {
    let bytes = read(path, max_mib << 20)?;
    if bytes.len() > max_mib << 20 {
        return Err(format!("{} is larger than {max_mib} MiB", path.display()));
    }
    String::from_utf8(bytes).map_err(|_| format!("{} is not text in UTF-8", path.display()))
}

/// The folders from which a context or a case list may read sources. Whoever wrote it may not be the
/// operator, and `task` and `review` print what it names.
#[derive(Clone)]
pub(super) struct SourceFolders {
    /// The naming file's own folder, where relative names start.
    own: PathBuf,
    /// That one and those that the operator named, with their links resolved.
    allowed: Vec<PathBuf>,
}

impl SourceFolders {
    pub fn new(naming: &Path, named: &[PathBuf]) -> Result<Self, Complaint> {
        let own = Path::new(".").join(naming.parent().unwrap_or(naming));
        let resolve =
            |path: &PathBuf| path.canonicalize().map_err(|error| unreadable(path, &error));
        Ok(Self {
            allowed: named.iter().chain([&own]).map(resolve).collect::<Result<_, _>>()?,
            own,
        })
    }

    pub fn read(&self, name: &str) -> Result<String, Complaint> {
        let path = self.own.join(name);
        let real = path.canonicalize().map_err(|error| unreadable(&path, &error))?;
        if !self.allowed.iter().any(|folder| real.starts_with(folder)) {
            return Err(format!(
                "{name} leads out of the context's folder; --source-folder allows another one"
            ));
        }
        // A pipe or a device could keep the command waiting.
        if !real.is_file() {
            return Err(format!("{name} is not a regular file"));
        }
        text(&real, MAX_MIB)
    }
}

pub(super) fn request<C: Contract<Context: DeserializeOwned>>(
    path: &Path,
    folders: &[PathBuf],
) -> Result<Request<C>, Complaint> {
    let bytes = read(path, MAX_BYTES)?;
    let request = if bytes.len() > MAX_BYTES {
        Err(format!("it is larger than {MAX_MIB} MiB"))
    } else {
        let folders = SourceFolders::new(path, folders)?;
        read_context(&bytes, &|name| folders.read(name))
    };
    request.map_err(|cause| format!("the context {} cannot be used: {cause}", path.display()))
}
