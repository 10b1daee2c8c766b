-- Prefers the binary of a project's own `typeshade` package, so that the editor and the build agree.
local M = {}

local DEFAULT = "typeshade"
local SYSTEMS = { Linux = "linux", Darwin = "darwin", Windows_NT = "win32" }
local PROCESSORS = { x86_64 = "x64", aarch64 = "arm64", arm64 = "arm64" }

---The program that this module chose last. Any other is the user's.
local chosen = DEFAULT

---Whether the user trusts each package, so that they are asked once.
---@type table<string, boolean>
local trusted = {}

---@param package_folder string
---@return string?
local function binary_of(package_folder)
  local machine = vim.uv.os_uname()
  local platform = ("%s-%s"):format(SYSTEMS[machine.sysname], PROCESSORS[machine.machine])
  local name = machine.sysname == "Windows_NT" and "typeshade.exe" or "typeshade"
  -- Under pnpm the package is a link, and what it depends on lies beside the link's target.
  local modules = vim.fs.dirname(vim.uv.fs_realpath(package_folder))
  local path = vim.fs.joinpath(modules, "@typeshade", platform, name)
  return vim.fn.executable(path) == 1 and path or nil
end

---@param file string
---@return string?
local function find(file)
  for folder in vim.fs.parents(file) do
    local manifest = vim.fs.joinpath(folder, "node_modules", "typeshade", "package.json")
    local binary = vim.uv.fs_stat(manifest) and binary_of(vim.fs.dirname(manifest))
    if binary then
      if trusted[manifest] == nil then
        trusted[manifest] = vim.secure.read(manifest) ~= nil
      end
      return trusted[manifest] and binary or nil
    end
  end
end

---Runs before the server of this buffer starts.
---@param buffer integer
function M.choose_program(buffer)
  if require("typeshade.server").program() ~= chosen then
    return
  end
  local program = find(vim.api.nvim_buf_get_name(buffer)) or DEFAULT
  if program ~= chosen then
    chosen = program
    vim.lsp.config("typeshade", { cmd = { program, "lsp" } })
  end
end

return M
