use anteroom::inquiry::Inquiry;
use anteroom::testing::run_fixtures;

use crate::support::fixture;

#[test]
fn each_fixture_stops_at_the_stage_of_its_folder() {
    for (folder, count) in
        [("inquiry", 150), ("model-outputs", 57), ("normalisation", 14), ("provider-bodies", 13)]
    {
        assert_eq!(run_fixtures::<Inquiry>(fixture(folder)), Ok(count));
    }
}
