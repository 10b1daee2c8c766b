-- Registers `typeshade dap` with nvim-dap, where that is installed.
local server = require("typeshade.server")

local M = {}

---@return table?
function M.dap()
  local is_installed, dap = pcall(require, "dap")
  return is_installed and dap or nil
end

---@return string
local function ask_for_export()
  return vim.fn.input("Function or entry: ", vim.fn.expand("<cword>"))
end

---What the user has configured stays.
function M.register()
  local dap = M.dap()
  if not dap then
    return
  end
  dap.adapters.typeshade = dap.adapters.typeshade
    or function(start)
      start({ type = "executable", command = server.program() or "typeshade", args = { "dap" } })
    end
  dap.configurations.typeshade = dap.configurations.typeshade
    or {
      {
        type = "typeshade",
        request = "launch",
        name = "Debug a function or an entry",
        program = "${file}",
        export = ask_for_export,
        stopOnEntry = true,
      },
    }
end

---@param buffer integer
---@param export string
function M.start(buffer, export)
  -- The adapter reads the disk.
  vim.api.nvim_buf_call(buffer, function()
    vim.cmd.update()
  end)
  assert(M.dap()).run({
    type = "typeshade",
    request = "launch",
    name = "Debug " .. export,
    program = vim.api.nvim_buf_get_name(buffer),
    export = export,
    stopOnEntry = true,
  })
end

return M
