//! Passes text between the playground and `web/src/engine/machine.ts`.

/// Sends `event` to JavaScript at once, while the request goes on. Outside a browser nobody listens.
pub(super) fn post(event: &str) {
    cfg_select! {
        browser => browser::send(browser::Channel::Event, event),
        _ => { let _ = event; }
    }
}

#[cfg(browser)]
#[allow(unsafe_code)]
mod browser {
    #[repr(u32)]
    pub(super) enum Channel {
        Response,
        Event,
        Panic,
    }

    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        fn write_request(place: *mut u8);
        fn read_text(channel: Channel, text: *const u8, length: usize);
    }

    pub(super) fn send(channel: Channel, text: &str) {
        // SAFETY: the host only reads these bytes, and before it returns.
        unsafe { read_text(channel, text.as_ptr(), text.len()) }
    }

    /// Answers the request of `length` bytes that the host holds.
    #[unsafe(no_mangle)]
    extern "C" fn maze_respond(length: usize) {
        std::panic::set_hook(Box::new(|panic| send(Channel::Panic, &panic.to_string())));
        let mut request = vec![0; length];
        // SAFETY: the host writes the `length` bytes that it announced.
        unsafe { write_request(request.as_mut_ptr()) };
        send(Channel::Response, &crate::playground::respond(&String::from_utf8_lossy(&request)));
    }
}
