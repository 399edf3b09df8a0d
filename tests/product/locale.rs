use anteroom::evidence::{Locale, LocaleError};
use serde_json::json;

#[test]
fn a_common_tag_parses_and_is_written_in_its_standard_form() {
    for (tag, standard) in [
        ("de", "de"),
        ("pl-PL", "pl-PL"),
        ("EN-in", "en-IN"),
        ("de-CH-1996", "de-CH"),
        ("pt_BR", "pt-BR"),
        ("de_DE.UTF-8", "de-DE"),
        ("zh-hans-cn", "zh-Hans-CN"),
        ("sr-Latn", "sr-Latn"),
        ("es-419", "es-419"),
        ("fil-PH", "fil-PH"),
        ("no-NO", "no-NO"),
    ] {
        let locale: Locale = tag.parse().unwrap_or_else(|error| panic!("{tag}: {error}"));
        assert_eq!(json!(locale), standard);
        assert_eq!(serde_json::from_value::<Locale>(json!(standard)).unwrap(), locale);
    }
    let parsed = ["de-DE", "en-GB", "en-US"].map(|tag| tag.parse::<Locale>().unwrap());
    assert_eq!(parsed, [Locale::DeDe, Locale::EnGb, Locale::EnUs]);
}

#[test]
fn an_unknown_tag_names_the_part_at_fault() {
    for tag in ["", "xx", "german", "-DE", " de", "ü"] {
        assert_eq!(tag.parse::<Locale>(), Err(LocaleError::Language), "{tag:?}");
    }
    for tag in ["de-", "de-XY", "de--DE", "de DE", "de-DE-DE", "de-Abcd", "ar-EG-u-nu-arab"] {
        assert_eq!(tag.parse::<Locale>(), Err(LocaleError::Region), "{tag:?}");
    }
}
