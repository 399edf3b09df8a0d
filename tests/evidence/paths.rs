//! A path is stated only whole.

use anteroom::evidence::Source;
use anteroom::types::Verbatim;
use serde_json::json;

use super::tables::flag_of;

#[test]
fn no_part_of_a_path_is_a_path() {
    for (source, whole, parts) in [
        (
            "Delete /home/jo/tmp/cache.",
            "/home/jo/tmp/cache",
            &["/", "/home/jo", "home/jo/tmp/cache"][..],
        ),
        ("Delete ~/tmp now", "~/tmp", &["/tmp", "tmp", "~", "~/"]),
        ("Delete ./build/", "./build/", &["/build/", "/build", ".", "/", "./"]),
        ("Delete ./build/", "./build", &[]),
        ("Delete build/ now", "build", &["/"]),
        ("Delete ../a/b", "../a/b", &["./a/b", "/a/b", "..", "a/b"]),
        ("Delete /a/../b", "/a/../b", &["/a", "/b", "../b"]),
        ("Delete /tmp/* now", "/tmp/*", &["/tmp", "/tmp/", "*"]),
        ("Delete *.log", "*.log", &["*", ".log", "log"]),
        ("Open .env, please", ".env", &["env"]),
        (r"Open C:\Users\jo", r"C:\Users\jo", &["C:", r"C:\", r"\Users\jo"]),
        ("Open $HOME/a", "$HOME/a", &["HOME/a", "/a"]),
        ("Open '/srv/My Files' now", "/srv/My Files", &["/srv/My"]),
        ("Open **/srv/a** (path:/srv/b)", "/srv/a", &["/"]),
        ("Open **/srv/a** (path:/srv/b)", "/srv/b", &[]),
        ("List / for me", "/", &[]),
    ] {
        let flag = |value| flag_of::<Verbatim<String>>(Source::user(source), source, json!(value));
        assert_eq!(flag(whole), None, "{whole} in {source}");
        for &part in parts {
            assert!(flag(part).is_some(), "{part} passes in {source}");
        }
    }
}
