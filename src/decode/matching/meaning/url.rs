//! URLs, normalised as RFC 3986 section 6 describes.

use std::net::Ipv6Addr;

use hex::FromHex;

const DEFAULT_PORTS: [(&str, u16); 5] =
    [("http", 80), ("https", 443), ("ws", 80), ("wss", 443), ("ftp", 21)];
/// Escaping one of these changes what a URL means.
const RESERVED: &[u8] = b":/?#[]@!$&()*+,;=%\\";
/// The longest label of a host name.
const LABEL: usize = 63;

#[derive(PartialEq, Eq, Hash)]
pub(in crate::decode) struct Url {
    scheme: String,
    user: Vec<u8>,
    host: String,
    port: Option<u16>,
    path: Vec<Vec<u8>>,
    query_and_fragment: Vec<u8>,
}

impl Url {
    pub fn parse(text: &str) -> Option<Self> {
        let (scheme, rest) = text.split_once("://")?;
        let scheme = scheme.to_ascii_lowercase();
        let (rest, query_and_fragment) = split_before(rest, &['?', '#']);
        let (authority, path) = split_before(rest, &['/', '\\']);
        let (user, address) = authority.rsplit_once('@').unwrap_or(("", authority));
        let with_port = address.rsplit_once(':').filter(|(_, port)| !port.contains(']'));
        let (host, port) = with_port.unwrap_or((address, ""));
        let port = if port.is_empty() { None } else { Some(port.parse().ok()?) };
        path.chars().next().is_none_or(|first| first == '/').then(|| Self {
            user: unescape(user),
            host: host_name(&host.to_lowercase()),
            port: port.filter(|&port| !DEFAULT_PORTS.contains(&(&scheme, port))),
            path: segments(path),
            query_and_fragment: unescape(query_and_fragment),
            scheme,
        })
    }
}

fn split_before<'a>(text: &'a str, marks: &[char]) -> (&'a str, &'a str) {
    text.find(marks).and_then(|at| text.split_at_checked(at)).unwrap_or((text, ""))
}

/// Without `.` and `..`. No path at all is `/`.
fn segments(path: &str) -> Vec<Vec<u8>> {
    let mut kept = Vec::new();
    let mut all = path.strip_prefix('/').unwrap_or(path).split('/').map(unescape).peekable();
    while let Some(segment) = all.next() {
        if segment == b".." {
            kept.pop();
        }
        match segment.as_slice() {
            b"." | b".." => kept.extend(all.peek().is_none().then(Vec::new)),
            _ => kept.push(segment),
        }
    }
    kept
}

/// Decodes each `%XX` that stands for no reserved character, and writes the others in upper case.
fn unescape(text: &str) -> Vec<u8> {
    let mut parts = text.split('%');
    let mut bytes: Vec<u8> = parts.next().into_iter().flat_map(str::bytes).collect();
    for part in parts {
        let escape = part.split_at_checked(2);
        match escape.and_then(|(digits, rest)| Some((<[u8; 1]>::from_hex(digits).ok()?, rest))) {
            Some(([byte], rest)) if RESERVED.contains(&byte) => {
                bytes.extend(format!("%{byte:02X}{rest}").bytes());
            }
            Some(([byte], rest)) => bytes.extend([byte].into_iter().chain(rest.bytes())),
            None => bytes.extend(b"%".iter().copied().chain(part.bytes())),
        }
    }
    bytes
}

fn host_name(host: &str) -> String {
    let address = host.strip_prefix('[').and_then(|host| host.strip_suffix(']'));
    if let Some(address) = address.and_then(|address| address.parse::<Ipv6Addr>().ok()) {
        return format!("[{address}]");
    }
    let unicode = |label: &str| {
        let encoded = label.strip_prefix("xn--").filter(|_| label.len() <= LABEL);
        encoded.and_then(punycode).filter(|name| !name.is_ascii()).unwrap_or_else(|| label.into())
    };
    host.split('.').map(unicode).collect::<Vec<_>>().join(".")
}

/// Decodes `mnchen-3ya` to `münchen`. The steps and numbers are those of RFC 3492 section 6.2.
fn punycode(label: &str) -> Option<String> {
    let (ascii, encoded) = label.rsplit_once('-').unwrap_or(("", label));
    let mut output: Vec<char> = ascii.chars().collect();
    let mut digits = encoded.chars().map(|c| Some((c.to_digit(36)? + 26) % 36)).peekable();
    let (mut code, mut position, mut bias, mut damping) = (128_u32, 0_u32, 72, 700);
    while digits.peek().is_some() {
        let (before, mut weight) = (position, 1_u32);
        for k in (36_u32..).step_by(36) {
            let (digit, threshold) = (digits.next()??, k.saturating_sub(bias).clamp(1, 26));
            position = position.checked_add(digit.checked_mul(weight)?)?;
            if digit < threshold {
                break;
            }
            weight = weight.checked_mul(36 - threshold)?;
        }
        let len = output.len() as u32 + 1;
        let mut delta = (position - before) / damping;
        (delta, bias, damping) = (delta + delta / len, 0, 2);
        while delta > 455 {
            (delta, bias) = (delta / 35, bias + 36);
        }
        bias += 36 * delta / (delta + 38);
        code = code.checked_add(position / len)?;
        output.insert((position % len) as usize, char::from_u32(code)?);
        position = position % len + 1;
    }
    Some(output.into_iter().collect())
}
