//! `decode` beside its peers, on the same documents in the same run.

mod support;

use std::error::Error;
use std::hint::black_box;

use garde::Validate;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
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

fn main() -> Result<(), Box<dyn Error>> {
    println!("form    size    faults   serde_json  anteroom   + garde  jsonschema  ours / theirs");
    compare::<bounded::Order<bounded::Line>, plain::Order<plain::Line>>("plain", false)?;
    compare::<bounded::Order<bounded::Tagged>, plain::Order<plain::Tagged>>("tagged", true)
}
