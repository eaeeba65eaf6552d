//! The module that reads uploaded files. Its tables of text encodings are half as large as the
//! engine, and few visitors need them.

use std::cell::RefCell;

use super::{Host, take_request};
use crate::protocol::common::{Code, Refusal};
use crate::protocol::io::Outbox;
use crate::protocol::native::command::{Command, parse};
use crate::protocol::native::records::Records;
use crate::{Format, Stop};

thread_local! {
    static RECORDS: RefCell<Records> = RefCell::default();
}

/// Answers a command on the upload. Before the `ok` of `load upload` comes a `load` for the engine.
#[unsafe(no_mangle)]
extern "C" fn answer_for_file() {
    let (request, host) = (take_request(&Stop::default()), &mut Host);
    let mut out = Outbox::new(host, None);
    let command = parse(request.line.as_deref().unwrap_or_default(), &request);
    let reply = RECORDS.with_borrow_mut(|records| match command? {
        Command::Upload(command) => Ok(format!("ok {}", records.run(command, &mut out)?)),
        Command::Load(None, number) => {
            let (record, games) = records.load(records.uploaded()?, number, &mut out)?;
            let text = serde_json::Value::from(record.to_text(Format::Jsonl));
            Ok(format!("load {text}\nok games={games}"))
        }
        _ => Err(Refusal::new(Code::Unknown, "this is no command for a file")),
    });
    out.say(reply.unwrap_or_else(|refusal| refusal.to_string()));
    out.send();
}
