//! `decode` beside its peers, on the same documents in the same run.

mod support;

use std::error::Error;
use std::hint::black_box;

use garde::Validate;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use support::{bounded, order, plain, race};

fn compare<Ours, Theirs>(form: &str, is_tagged: bool) -> Result<(), Box<dyn Error>>
where
    Ours: Serialize + DeserializeOwned + JsonSchema + 'static,
    Theirs: DeserializeOwned + Validate<Context = ()>,
{
    let validator = jsonschema::validator_for(&anteroom::schema::<Ours>())?;
    for (size, bytes) in [("0.5 KB", 480), ("100 KB", 100_000)] {
        for is_valid in [true, false] {
            let json = order(bytes, is_tagged, is_valid);
            let json = black_box(json.as_slice());
            let faults = anteroom::decode::<Ours>(json)
                .err()
                .map_or(0, |rejection| rejection.findings().len());
            assert_eq!(faults, validator.iter_errors(&serde_json::from_slice(json)?).count());

            let [unchecked, ours, garde, schema] = race([
                &mut || assert!(black_box(serde_json::from_slice::<Theirs>(json)).is_ok()),
                &mut || assert_eq!(black_box(anteroom::decode::<Ours>(json)).is_ok(), is_valid),
                &mut || {
                    assert_eq!(
                        serde_json::from_slice::<Theirs>(json)
                            .is_ok_and(|v| black_box(v).validate().is_ok()),
                        is_valid
                    )
                },
                &mut || {
                    let value: Value = serde_json::from_slice(json).unwrap_or_default();
                    match is_valid {
                        true => assert!(
                            validator.is_valid(&value)
                                && black_box(serde_json::from_value::<Theirs>(value)).is_ok()
                        ),
                        false => {
                            assert_eq!(validator.iter_errors(&value).map(black_box).count(), faults)
                        }
                    }
                },
            ]);
            let [unchecked_us, ours, garde, schema] =
                [unchecked * 1e6, ours / unchecked, garde / unchecked, schema / unchecked];
            println!(
                "{form:7} {size:7} {faults:6} {unchecked_us:9.2} µs {ours:8.2}x {garde:8.2}x {schema:10.2}x {:12.2}x",
                ours / schema
            );
        }
    }
    Ok(())
}

/// An untagged variant writes no name, so the decoder has to tell by the value that it is declared.
fn untagged() -> Result<(), Box<dyn Error>> {
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[serde(untagged)]
    enum Cell {
        Count(u32),
        Amount(f64),
        Text(String),
    }
    let json = serde_json::to_vec(&(0..1000).map(|n| Cell::Count(n * 37)).collect::<Vec<_>>())?;
    let json = black_box(json.as_slice());
    let [unchecked, ours] = race([
        &mut || assert!(black_box(serde_json::from_slice::<Vec<Cell>>(json)).is_ok()),
        &mut || assert!(black_box(anteroom::decode::<Vec<Cell>>(json)).is_ok()),
    ]);
    println!("1,000 untagged numbers {:8.2} µs {:8.2}x", unchecked * 1e6, ours / unchecked);
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("form    size    faults   serde_json  anteroom   + garde  jsonschema  ours / theirs");
    compare::<bounded::Order<bounded::Line>, plain::Order<plain::Line>>("plain", false)?;
    compare::<bounded::Order<bounded::Tagged>, plain::Order<plain::Tagged>>("tagged", true)?;
    untagged()
}
