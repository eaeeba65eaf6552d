//! The header that starts a weights file of any version.

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Header {
    pub magic: [u8; 8],
    pub version: u32,
    /// The CRC-32 of the rest of the file.
    pub checksum: u32,
}
