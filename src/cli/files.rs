//! Reading the operator's files, never more of one than its limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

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

/// Reads the sources that the file at `naming` names, each relative to its folder.
pub(super) fn sources_beside(naming: &Path) -> impl Fn(&str) -> Result<String, Complaint> + use<> {
    let folder = Path::new(".").join(naming.parent().unwrap_or(naming));
    move |name| text(&folder.join(name), MAX_MIB)
}

pub(super) fn request<C: Contract<Context: DeserializeOwned>>(
    path: &Path,
) -> Result<Request<C>, Complaint> {
    let bytes = read(path, MAX_BYTES)?;
    let request = if bytes.len() > MAX_BYTES {
        Err(format!("it is larger than {MAX_MIB} MiB"))
    } else {
        read_context(&bytes, &sources_beside(path))
    };
    request.map_err(|cause| format!("the context {} cannot be used: {cause}", path.display()))
}
