-- Talks to the language server, and tells the user when that is not possible.
local M = {}

---@param message string
---@param level integer? an error by default
function M.notify(message, level)
  vim.notify("typeshade: " .. message, level or vim.log.levels.ERROR)
end

---The program that starts the server. It is unknown when the user's `cmd` is a function.
---@return string?
function M.program()
  local cmd = vim.lsp.config.typeshade.cmd
  return type(cmd) == "table" and cmd[1] or nil
end

---What to tell the user, if the program cannot be found.
---@return string?
function M.missing()
  local program = M.program()
  if program and vim.fn.executable(program) == 0 then
    return ("cannot find `%s`; see :help typeshade-server"):format(program)
  end
end

function M.warn_if_missing()
  local missing = M.missing()
  if missing then
    vim.schedule(function()
      vim.notify_once("typeshade: " .. missing, vim.log.levels.WARN)
    end)
  end
end

---@param buffer integer
---@return vim.lsp.Client?
function M.client(buffer)
  return vim.lsp.get_clients({ name = "typeshade", bufnr = buffer })[1]
end

---The buffer's client, for a command. It waits for one that is starting, as after `nvim FILE +TypeshadeWgsl`.
---@param buffer integer
---@return vim.lsp.Client?
function M.client_or_complain(buffer)
  if vim.bo[buffer].filetype ~= "typeshade" then
    M.notify('this buffer is no shader: name it *.shade.ts, or start it with "use typeshade" and save it')
    return
  end
  local missing = M.missing()
  if not missing then
    vim.wait(5000, function()
      return M.client(buffer) ~= nil
    end, 10)
  end
  local client = M.client(buffer)
  if not client then
    M.notify(missing or "the server is not running; :edit starts it, and :checkhealth typeshade looks for the cause")
  end
  return client
end

---Sends a request about a shader. A failure goes to the user, and not to `on_result`.
---@param buffer integer
---@param method string
---@param params table
---@param on_result fun(result: any, client: vim.lsp.Client)
function M.request(buffer, method, params, on_result)
  local client = M.client_or_complain(buffer)
  if not client then
    return
  end
  client:request(method, params, function(failure, result)
    if failure then
      M.notify(failure.message)
    else
      on_result(result, client)
    end
  end, buffer)
end

---Neovim watches no files on Linux by default. Its own writes, at least, reach the server this way.
---@param path string
function M.report_write(path)
  local change = { uri = vim.uri_from_fname(path), type = vim.lsp.protocol.FileChangeType.Changed }
  for _, client in ipairs(vim.lsp.get_clients({ name = "typeshade" })) do
    client:notify("workspace/didChangeWatchedFiles", { changes = { change } })
  end
end

return M
