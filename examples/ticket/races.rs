//! Separate processes on one operation. Each is this test binary again, running `worker`.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use super::*;

struct Worker {
    child: Child,
    said: Lines<BufReader<ChildStdout>>,
}

impl Worker {
    fn start(world: &World, ticket: &str) -> Self {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["--exact", "races::worker", "--ignored", "--nocapture"]);
        command.env("TICKET_WORKER", [&world.workspace, ticket, &world.url].join(" "));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut worker = Self { said: BufReader::new(child.stdout.take().unwrap()).lines(), child };
        assert_eq!(worker.next(), "ready");
        worker
    }

    /// Lets it take so many steps: the first writes, and the second commits.
    fn allow(&mut self, steps: usize) {
        self.child.stdin.as_mut().unwrap().write_all("\n".repeat(steps).as_bytes()).unwrap();
    }

    fn next(&mut self) -> String {
        self.said.find_map(|line| Some(line.unwrap().split_once("worker: ")?.1.to_owned())).unwrap()
    }

    fn finish(mut self) -> String {
        let first = self.next();
        if first == "written" { self.next() } else { first }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

#[tokio::test]
#[ignore = "the other tests start it as a process of its own"]
async fn worker() {
    let settings = std::env::var("TICKET_WORKER").unwrap();
    let [workspace, ticket, url] = settings.splitn(3, ' ').collect::<Vec<_>>()[..] else {
        panic!()
    };
    let step = |what: &str| {
        println!("worker: {what}");
        std::io::stdin().read_line(&mut String::new()).unwrap();
    };
    let (pool, caller) = (
        store::connect(url).await.unwrap(),
        Session { workspace: workspace.into(), user: "ada".into(), may_assign: true },
    );
    let checked = request("op-1").check(&proposal(ticket, "M-7")).unwrap();
    step("ready");
    match store::handle(&pool, &caller, "op-1", checked).await {
        Ok(Outcome::Written(transaction, _)) => {
            step("written");
            transaction.commit().await.unwrap();
            println!("worker: committed");
        }
        Ok(Outcome::Replayed(_)) => println!("worker: replayed"),
        Err(Error::Rejected(rejection)) => println!("worker: {}", rejection.findings()[0].code()),
        other => panic!("{:?}", other.err()),
    }
}

async fn race(tickets: [&str; 8]) -> Vec<String> {
    let world = World::new().await.unwrap();
    let mut workers = tickets.map(|ticket| Worker::start(&world, ticket));
    workers.iter_mut().for_each(|worker| worker.allow(2));
    let mut outcomes = workers.map(Worker::finish).to_vec();
    assert_eq!(store::effects(&world.pool, &world.workspace).await.unwrap(), 1);
    outcomes.sort();
    outcomes
}

#[tokio::test]
async fn eight_processes_write_one_effect() {
    assert_eq!(race(["T-42"; 8]).await, [&["committed"][..], &["replayed"; 7]].concat());
}

#[tokio::test]
async fn two_proposals_under_one_id_write_one_effect() {
    let tickets = std::array::from_fn(|n| ["T-42", "T-43"][n % 2]);
    assert_eq!(
        race(tickets).await,
        [&["committed"][..], &["operation_conflict"; 4], &["replayed"; 3]].concat()
    );
}

#[tokio::test]
async fn a_process_that_is_killed_midway_and_retried_writes_one_effect() {
    let world = World::new().await.unwrap();
    let mut doomed = Worker::start(&world, "T-42");
    doomed.allow(1);
    assert_eq!(doomed.next(), "written");
    drop(doomed);
    assert_eq!(store::effects(&world.pool, &world.workspace).await.unwrap(), 0);
    for expected in ["committed", "replayed"] {
        let mut retry = Worker::start(&world, "T-42");
        retry.allow(2);
        assert_eq!(retry.finish(), expected);
    }
    assert_eq!(store::effects(&world.pool, &world.workspace).await.unwrap(), 1);
}
