//! How time grows with the document, the sources and the cases, and what `batch` costs as a process.

mod support;

use std::collections::BTreeMap;
use std::error::Error;
use std::hint::black_box;
use std::io::{BufWriter, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anteroom::types::Money;
use anteroom::{Cited, Contract, Request, Sources};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use support::{bounded, order, race};

fn report(name: &str, [small, large]: [f64; 2]) {
    println!("{name:44} {:10.3} ms {:10.3} ms {:6.1}x", small * 1e3, large * 1e3, large / small);
}

fn document<T: Serialize + DeserializeOwned + JsonSchema + 'static>(
    name: &str,
    make: impl Fn(usize) -> Vec<u8>,
) {
    let (small, large) = (make(1), make(10));
    let decode = |json: &[u8]| drop(black_box(anteroom::decode::<T>(json)));
    report(name, race([&mut || decode(&small), &mut || decode(&large)]));
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "t")]
enum Chain {
    Link { next: Box<Chain> },
    End { items: Vec<u8> },
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Prices(Vec<Cited<Money<0, 100_000_000>>>);

impl Contract for Prices {
    const NAME: &str = "prices";
    const VERSION: u32 = 1;
    type Context = ();
}

/// A price list of 500 KB for each unit of scale, and a response with 50 quotes from it.
fn price_list(scale: usize) -> (String, String) {
    let (line, count) = (|n: usize| format!("Article “rye {n:06}” – {n},50 €"), 12_500 * scale);
    let cited =
        (0..count).step_by(250).map(|n| json!({"value": 50, "source_id": "s", "quote": line(n)}));
    ((0..count).map(|n| line(n) + "\n").collect(), Value::from_iter(cited).to_string())
}

/// Seconds, and the peak resident memory as Linux reports it. Every case has a context of its own.
fn batch(cases: usize) -> Result<(f64, String), Box<dyn Error>> {
    let context: Value = serde_json::from_str(include_str!("../fixtures/inquiry/context.json"))?;
    let response =
        include_str!("../fixtures/inquiry/review_required/nine-pages-quote-says-eight.txt");
    let line = json!({"id": "NUMBER", "context": context, "response": response})
        .to_string()
        .replace("Guten Tag", "Tag NUMBER");
    let file = tempfile::NamedTempFile::new()?;
    let mut writer = BufWriter::new(file.as_file());
    (0..cases).try_for_each(|n| writeln!(writer, "{}", line.replace("NUMBER", &n.to_string())))?;
    writer.flush()?;

    let (start, mut peak) = (Instant::now(), String::new());
    let mut child = Command::new(env!("CARGO_BIN_EXE_command"))
        .arg("batch")
        .arg(file.path())
        .stdout(Stdio::null())
        .spawn()?;
    while child.try_wait()?.is_none() {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        peak = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:"))
            .map_or(peak, |kb| kb.trim().into());
        std::thread::sleep(Duration::from_millis(5));
    }
    assert!(child.wait()?.success());
    Ok((start.elapsed().as_secs_f64(), peak))
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{:44} {:>13} {:>13}", "", "once", "ten times");
    document::<bounded::Order<bounded::Line>>("an order of 100 KB", |n| {
        order(100_000 * n, false, true)
    });
    document::<bounded::Order<bounded::Tagged>>("a tagged order of 10 KB, with faults", |n| {
        order(10_000 * n, true, false)
    });
    document::<BTreeMap<String, u8>>("10,000 keys", |n| {
        Value::from_iter((0..10_000 * n).rev().map(|key| (key.to_string(), 0))).to_string().into()
    });
    document::<BTreeMap<String, Vec<u8>>>("a 50 KB key above 20,000 items and a fault", |n| {
        format!("{{\"{}\":[{}-1]}}", "k".repeat(50_000 * n), "0,".repeat(20_000 * n)).into()
    });
    document::<Chain>("60 tagged levels, 10,000 items and a fault", |n| {
        let end = format!(r#"{{"t":"End","items":[{}-1]}}"#, "0,".repeat(10_000 * n));
        (r#"{"t":"Link","next":"#.repeat(60) + &end + &"}".repeat(60)).into()
    });
    document::<Vec<bounded::Line>>("30,000 empty objects", |n| {
        format!("[{}{{}}]", "{},".repeat(30_000 * n)).into()
    });

    let (small, large) = (price_list(1), price_list(10));
    for (name, fold) in [("50 quotes in 500 KB", false), ("50 quotes in 500 KB, folded", true)] {
        let check = |(source, response): &(String, String)| {
            let request =
                Request::<Prices>::new((), Sources::new().user("s", source)).with_fold_quotes(fold);
            assert!(request.check(response).is_ok());
        };
        report(name, race([&mut || check(&small), &mut || check(&large)]));
    }

    let ((small, _), (large, peak)) = (batch(100_000)?, batch(1_000_000)?);
    report("batch, 100,000 flagged inquiries", [small, large]);
    println!("batch takes {large:.2} µs for each of a million cases, and at most {peak} of memory");
    Ok(())
}
