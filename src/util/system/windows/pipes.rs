//! Pipes that never block. Windows cannot wait on several plain ones at once, so each has a thread,
//! which ends when the program does.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::process::Command;
use std::sync::Arc;
use std::thread::Builder;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use crate::util::system::Output;

/// The most that waits in each direction.
const CHUNK: usize = 16 << 10;

#[derive(Default)]
struct Channel {
    bytes: VecDeque<u8>,
    /// Whether the child has closed its end.
    is_closed_by_child: bool,
    is_closed_by_parent: bool,
}

/// The two outputs, and then the input.
type Channels = [Channel; 3];
const INPUT: usize = 2;

#[derive(Default)]
struct Shared {
    channels: Mutex<Channels>,
    changed: Condvar,
}

impl Shared {
    /// Changes a channel as soon as it is `ready`, or closed here.
    fn update<T>(
        &self,
        index: usize,
        ready: fn(&Channel) -> bool,
        change: impl FnOnce(&mut Channel) -> T,
    ) -> T {
        let must_wait = |all: &mut Channels| !ready(&all[index]) && !all[index].is_closed_by_parent;
        let mut channels = self.channels.lock();
        self.changed.wait_while(&mut channels, must_wait);
        let outcome = change(&mut channels[index]);
        self.changed.notify_all();
        outcome
    }

    fn change<T>(&self, index: usize, change: impl FnOnce(&mut Channel) -> T) -> T {
        self.update(index, |_| true, change)
    }

    fn drain(&self, index: usize, mut pipe: PipeReader) {
        let mut chunk = vec![0; CHUNK];
        while let Ok(count @ 1..) = pipe.read(&mut chunk) {
            let add = |channel: &mut Channel| {
                channel.bytes.extend(&chunk[..count]);
                channel.is_closed_by_parent
            };
            if self.update(index, |channel| channel.bytes.len() < CHUNK, add) {
                break;
            }
        }
        self.change(index, |channel| channel.is_closed_by_child = true);
    }

    fn feed(&self, mut pipe: PipeWriter) {
        loop {
            let take = |channel: &mut Channel| Vec::from(std::mem::take(&mut channel.bytes));
            let bytes = self.update(INPUT, |channel| !channel.bytes.is_empty(), take);
            if bytes.is_empty() || pipe.write_all(&bytes).is_err() {
                return self.change(INPUT, |channel| channel.is_closed_by_child = true);
            }
        }
    }
}

pub(super) struct Pipes(Arc<Shared>);

impl Pipes {
    /// The command holds the other ends, so it must be dropped once it has been spawned.
    pub fn attach(command: &mut Command) -> io::Result<Self> {
        let pipes = Self(Arc::default());
        let [stdout, stderr, stdin] = [io::pipe()?, io::pipe()?, io::pipe()?];
        command.stdout(stdout.1).stderr(stderr.1).stdin(stdin.0);
        for (index, pipe) in [stdout.0, stderr.0].into_iter().enumerate() {
            let shared = Arc::clone(&pipes.0);
            Builder::new().spawn(move || shared.drain(index, pipe))?;
        }
        let shared = Arc::clone(&pipes.0);
        Builder::new().spawn(move || shared.feed(stdin.1))?;
        Ok(pipes)
    }

    pub fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        self.0
            .change(INPUT, |channel| match CHUNK - channel.bytes.len() {
                _ if channel.is_closed_by_child || channel.is_closed_by_parent => {
                    Err(ErrorKind::BrokenPipe.into())
                }
                0 => Err(ErrorKind::WouldBlock.into()),
                room => channel.bytes.write(&bytes[..room.min(bytes.len())]),
            })
    }

    /// What has been written is still sent.
    pub fn close_input(&self) {
        self.0
            .change(INPUT, |channel| channel.is_closed_by_parent = true);
    }

    pub fn read(&self, output: Output, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.change(output as usize, |channel| {
            if channel.bytes.is_empty() && !channel.is_closed_by_child {
                return Err(ErrorKind::WouldBlock.into());
            }
            channel.is_closed_by_parent = channel.bytes.is_empty();
            channel.bytes.read(buffer)
        })
    }

    pub fn wait(&self, time: Duration, writing: bool) -> [bool; 3] {
        let ready = |[stdout, stderr, stdin]: &Channels| {
            let is_readable = |it: &Channel| {
                !it.is_closed_by_parent && (it.is_closed_by_child || !it.bytes.is_empty())
            };
            let has_room = stdin.is_closed_by_child || stdin.bytes.len() < CHUNK;
            [
                is_readable(stdout),
                is_readable(stderr),
                writing && has_room,
            ]
        };
        let mut channels = self.0.channels.lock();
        (self.0.changed).wait_while_for(&mut channels, |all| ready(all) == [false; 3], time);
        ready(&channels)
    }
}

impl Drop for Pipes {
    fn drop(&mut self) {
        for index in 0..3 {
            self.0
                .change(index, |channel| channel.is_closed_by_parent = true);
        }
    }
}
