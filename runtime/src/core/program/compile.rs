//! Lowers and builds one kernel for one device, through the disk cache.

use super::slow_build::Watch;
use crate::abi::ErrorCode;
use crate::core::scheduler::{Hold, Permit, Stage};
use crate::core::{Device, Error, Result, readable_name, trace};
use crate::hal::{self, Build, Source};
use serde::{Deserialize, Serialize};
use spirv_passes::{
    Code, CodeObject, Geometry, Interface, LOWERING_VERSION, LowerError, Request, Route,
};
use std::sync::Arc;
use std::time::{Duration, Instant};
use xxhash_rust::xxh3::xxh3_128;

/// The ways in which one kernel is lowered, as [`Request`] describes them.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Variant {
    pub constants_by_value: bool,
    pub fills_shared: bool,
    pub any_block: bool,
    pub any_width: bool,
}

impl Variant {
    pub const COUNT: usize = 16;

    pub fn with_any_width(self) -> Self {
        Self { any_width: true, ..self }
    }

    pub fn with_any_block(self) -> Self {
        Self { any_block: true, ..self.with_any_width() }
    }

    pub fn index(self) -> usize {
        usize::from(self.constants_by_value)
            + 2 * usize::from(self.fills_shared)
            + 4 * usize::from(self.any_block)
            + 8 * usize::from(self.any_width)
    }
}

/// Everything that decides what is built.
#[derive(Clone)]
pub struct Recipe {
    pub device: &'static Device,
    pub object: Arc<CodeObject>,
    pub kernel: usize,
    pub stack_bytes: u32,
    pub variant: Variant,
    /// As [`Build::fit_threads`].
    pub fit_threads: Option<u32>,
}

/// What the driver's compiler is given. In the cache, a line of JSON and then the bytes.
#[derive(Serialize, Deserialize)]
pub struct Prepared {
    pub interface: Interface,
    format: Format,
    #[serde(skip)]
    bytes: Vec<u8>,
    /// On making it. `None` for what came from the cache.
    #[serde(skip)]
    time_spent: Option<Duration>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Format {
    Binary,
    Spirv,
    C,
}

impl Recipe {
    pub fn record(&self) -> &spirv_passes::Kernel {
        &self.object.record().kernels[self.kernel]
    }

    /// Names the kernel in front of the cause.
    pub fn blame(&self, error: impl Into<Error>) -> Error {
        error.into().within(format_args!("kernel {}", self.readable_name()))
    }

    fn readable_name(&self) -> String {
        readable_name(&self.record().name)
    }

    /// The largest block that a launch may have.
    pub fn max_threads(&self, interface: &Interface) -> u32 {
        let device = self.device;
        let by_stack = match interface.geometry {
            Geometry::Looped | Geometry::Serial { .. } => u64::MAX,
            _ => device.caps().max_group_private_bytes / interface.private_bytes.max(1),
        };
        let bound = self.record().max_threads.unwrap_or(u32::MAX).min(device.max_block_threads());
        by_stack.min(bound.into()) as u32
    }

    fn request(&self) -> Request<'_> {
        Request {
            object: &self.object,
            kernel: self.kernel,
            target: &self.device.target,
            math: self.device.runtime.settings.math(self.record().math),
            stack_bytes: self.stack_bytes,
            constants_by_value: self.variant.constants_by_value,
            fills_shared: self.variant.fills_shared,
            any_block: self.variant.any_block,
            any_width: self.variant.any_width,
        }
    }

    fn options(&self) -> String {
        let own = self.device.build_options(self.record(), self.fit_threads);
        format!("{own} {}", self.device.runtime.settings.jit_flags)
    }

    pub fn key(&self) -> u128 {
        let Request { object, kernel, target, math, stack_bytes, .. } = self.request();
        let driver = &self.device.caps().identity;
        let facts = (
            (LOWERING_VERSION, object.hash(), kernel, target, math),
            (stack_bytes, self.fit_threads, self.variant),
            (format!("{:?}", driver.api), &driver.platform, &driver.name, &driver.driver_version),
            self.options(),
        );
        xxh3_128(&serde_json::to_vec(&facts).expect("there are no maps"))
    }

    /// Refuses at once what the device cannot run.
    pub fn prepare(&self) -> Result<Prepared> {
        let runtime = self.device.runtime;
        let cached = runtime.settings.dump_folder.is_none().then(|| runtime.cache.load(self.key()));
        let Some(prepared) = cached.flatten().and_then(Prepared::decode) else {
            return self.lower();
        };
        tracing::debug!("kernel {} is in the cache", self.record().name);
        Ok(prepared)
    }

    fn lower(&self) -> Result<Prepared> {
        tracing::debug!("kernel {} is being compiled", self.record().name);
        self.device.load_compiler();
        let _span =
            tracing::trace_span!(target: "compile", "lower", kernel = %self.readable_name())
                .entered();
        let (start, _watch) = (Instant::now(), self.watch(Duration::ZERO));
        let mut passes = 0..;
        let lowered = spirv_passes::lower(self.request(), &mut |pass, module| {
            let number = passes.next().unwrap_or_default();
            self.dump(&format!("{number:02}-{pass}.ir"), || module.to_string().into());
        });
        let lowered = lowered.map_err(|error| {
            let is_unsupported = matches!(error, LowerError::Unsupported(_));
            let code =
                if is_unsupported { ErrorCode::NotSupported } else { ErrorCode::InvalidImage };
            self.blame(Error::new(code, error))
        })?;
        let (format, name, bytes) = match lowered.code {
            Code::Spirv(words) => (
                Format::Spirv,
                "kernel.spv",
                words.iter().flat_map(|it| it.to_le_bytes()).collect(),
            ),
            Code::C(text) => {
                let is_cuda = self.device.target.route == Route::CudaC;
                (Format::C, if is_cuda { "kernel.cu" } else { "kernel.cl" }, text.into_bytes())
            }
        };
        self.dump(name, || bytes.clone());
        self.dump("math.txt", || self.request().math.to_string().into());
        self.dump("options.txt", || self.options().into());
        let time_spent = Some(start.elapsed());
        Ok(Prepared { interface: lowered.interface, format, bytes, time_spent })
    }

    fn watch(&self, spent: Duration) -> Option<Watch> {
        Watch::start(&self.object, &self.record().name, spent)
    }

    fn dump(&self, file: &str, contents: impl FnOnce() -> Vec<u8>) {
        let Some(root) = &self.device.runtime.settings.dump_folder else { return };
        let name = self.record().name.chars().filter(|it| it.is_ascii_alphanumeric() || *it == '_');
        let folder =
            root.join(format!("{}-{:08x}", name.take(120).collect::<String>(), self.key() as u32));
        let written = std::fs::create_dir_all(&folder)
            .and_then(|()| std::fs::write(folder.join(file), contents()));
        if let Err(error) = written {
            tracing::warn!("ROSEHIP_DUMP: cannot write to {}: {error}", folder.display());
        }
    }

    fn enter(&self, stage: Stage) -> Result<(Option<Hold>, Permit)> {
        let cause = "it cannot be compiled once the process is exiting";
        self.device
            .enter(stage)
            .ok_or_else(|| self.blame(Error::new(ErrorCode::Deinitialized, cause)))
    }

    /// Leaves the driver nothing to do but load, where the back end has a compiler of its own.
    fn compile(&self, prepared: &mut Prepared) -> Result<()> {
        let (Some(compiler), Some(code)) = (self.device.adapter.compiler(), prepared.code()) else {
            return Ok(());
        };
        let _permit = self.enter(Stage::Compiler)?;
        let (start, _watch) = (Instant::now(), prepared.time_spent.and_then(|it| self.watch(it)));
        let _span =
            tracing::trace_span!(target: "compile", "compile", kernel = %self.readable_name())
                .entered();
        prepared.bytes = compiler.compile(&code, &self.options()).map_err(|it| self.blame(it))?;
        prepared.format = Format::Binary;
        prepared.time_spent.iter_mut().for_each(|it| *it += start.elapsed());
        self.dump("kernel.bin", || prepared.bytes.clone());
        Ok(())
    }

    /// Ends in the driver, which may wait for running kernels.
    pub fn build(&self, mut prepared: Prepared) -> Result<Box<dyn hal::Kernel>> {
        let runtime = self.device.runtime;
        self.compile(&mut prepared)?;
        let driver = self.device.driver()?;
        let (hold, permit) = self.enter(Stage::Driver)?;
        let code = prepared.code();
        let source = code.as_ref().map_or(Source::Binary(&prepared.bytes), Source::Code);
        let build = Build { source, options: &self.options(), fit_threads: self.fit_threads };
        let _watch =
            prepared.time_spent.filter(|_| code.is_some()).and_then(|spent| self.watch(spent));
        let built =
            tracing::trace_span!(target: "compile", "build", kernel = %self.readable_name())
                .in_scope(|| driver.build(build));
        drop(hold);
        let kernel = match built {
            Ok(kernel) => kernel,
            Err(_) if code.is_none() && !prepared.is_fresh() => {
                drop(permit);
                return self.build(self.lower()?);
            }
            Err(error) => return Err(self.blame(error)),
        };
        if prepared.is_fresh()
            && (runtime.cache.is_enabled() || runtime.settings.dump_folder.is_some())
        {
            if let Some(binary) = kernel.binary() {
                self.dump("kernel.bin", || binary.clone());
                (prepared.format, prepared.bytes) = (Format::Binary, binary);
            }
            runtime.cache.store(self.key(), &prepared.encode());
        }
        Ok(trace::with_name(kernel, &self.record().name))
    }
}

impl Prepared {
    pub fn is_fresh(&self) -> bool {
        self.time_spent.is_some()
    }

    fn code(&self) -> Option<Code> {
        let words = self.bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word));
        match self.format {
            Format::Binary => None,
            Format::Spirv => Some(Code::Spirv(words.collect())),
            Format::C => Some(Code::C(String::from_utf8_lossy(&self.bytes).into())),
        }
    }

    fn encode(&self) -> Vec<u8> {
        [&serde_json::to_vec(self).expect("there are no maps"), &b"\n"[..], &self.bytes].concat()
    }

    fn decode(mut stored: Vec<u8>) -> Option<Self> {
        let bytes = stored.split_off(stored.iter().position(|&byte| byte == b'\n')? + 1);
        Some(Self { bytes, ..serde_json::from_slice(&stored).ok()? })
    }
}
