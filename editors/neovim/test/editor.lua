-- A second Neovim with only the plugin, driven by keys and read from its screen.

---@class test.Editor
---@field channel integer
---@field folder string a copy of the fixtures, and the current directory
local Editor = {}
Editor.__index = Editor

local PLUGIN = vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, "S").source:sub(2))))
local PATIENCE_MS = 60000

Editor.plugin = PLUGIN

---@return test.Editor
function Editor.start()
  -- The name has characters that a URI escapes, and one that a status line reads as an item.
  local folder = vim.fn.tempname() .. "/my é[1]+100%"
  vim.fn.mkdir(folder .. "/.git", "p")
  local fixtures = vim.fs.joinpath(vim.fs.dirname(PLUGIN), "fixtures")
  for name in vim.fs.dir(fixtures) do
    assert(vim.uv.fs_copyfile(vim.fs.joinpath(fixtures, name), vim.fs.joinpath(folder, name)))
  end
  local options = "set columns=200 lines=60 cmdheight=10 hidden runtimepath^=" .. vim.fn.fnameescape(PLUGIN)
  local command = { vim.v.progpath, "--clean", "-n", "--embed", "--headless", "--cmd", options }
  return setmetatable({ folder = folder, channel = vim.fn.jobstart(command, { rpc = true, cwd = folder }) }, Editor)
end

function Editor:stop()
  vim.fn.jobstop(self.channel)
  vim.fn.jobwait({ self.channel }, PATIENCE_MS)
end

---Runs a function in the editor. It cannot use the test's locals.
---@param code function
---@return any
function Editor:call(code, ...)
  local mode = vim.rpcrequest(self.channel, "nvim_get_mode") --[[@as { blocking: boolean, mode: string }]]
  assert(not (mode.blocking and mode.mode == "r"), "the editor waits at a hit-enter prompt")
  return vim.rpcrequest(self.channel, "nvim_exec_lua", "return loadstring(...)(select(2, ...))", {
    string.dump(code),
    ...,
  })
end

---@param command string
function Editor:run(command)
  vim.rpcrequest(self.channel, "nvim_command", command)
end

---@param expression string
---@return any
function Editor:eval(expression)
  return vim.rpcrequest(self.channel, "nvim_eval", expression)
end

---@param keys string
function Editor:type(keys)
  vim.rpcrequest(self.channel, "nvim_input", keys)
end

---@param name string
---@param text string
function Editor:write(name, text)
  vim.fn.writefile(vim.split(text, "\n"), vim.fs.joinpath(self.folder, name))
end

---@return string
function Editor:screen()
  return self:call(function()
    vim.cmd.redraw()
    local cells = {}
    for row = 1, vim.o.lines do
      for column = 1, vim.o.columns do
        table.insert(cells, vim.fn.screenstring(row, column))
      end
      table.insert(cells, "\n")
    end
    return (table.concat(cells):gsub(" +\n", "\n"))
  end)
end

---@param what string
---@param condition fun(): any
function Editor:wait(what, condition)
  local deadline = vim.uv.hrtime() + PATIENCE_MS * 1e6
  while not condition() do
    if vim.uv.hrtime() > deadline then
      error(("waited in vain for %s\n%s\n%s"):format(what, self:screen(), self:messages()), 2)
    end
    vim.wait(50)
  end
end

---@return string
function Editor:messages()
  return self:eval("execute('messages')")
end

---@param text string
function Editor:sees(text)
  self:wait(text, function()
    return self:screen():find(text, 1, true)
  end)
end

---@param text string
function Editor:no_longer_sees(text)
  self:wait("the end of " .. text, function()
    return not self:screen():find(text, 1, true)
  end)
end

---@param text string
function Editor:is_told(text)
  self:wait("the message " .. text, function()
    return self:messages():find(text, 1, true)
  end)
end

---@param expression string
---@param expected any
function Editor:reaches(expression, expected)
  self:wait(("%s to be %s"):format(expression, vim.inspect(expected)), function()
    return vim.deep_equal(self:eval(expression), expected)
  end)
end

---@param codes string[] of the current buffer's diagnostics
function Editor:has_diagnostics(codes)
  self:reaches("map(v:lua.vim.diagnostic.get(0), 'v:val.code')", codes)
end

---@param names string[] of the current buffer's servers
function Editor:has_servers(names)
  self:reaches([[luaeval("vim.tbl_map(function(it) return it.name end, vim.lsp.get_clients({ bufnr = 0 }))")]], names)
end

---Makes each menu choose the item with this text.
---@param text string
function Editor:will_choose(text)
  self:call(function(wanted)
    vim.ui.select = function(items, options, choose) ---@diagnostic disable-line: duplicate-set-field
      choose(assert(vim.iter(items):find(function(item)
        return options.format_item(item):find(wanted, 1, true) ~= nil
      end)))
    end
  end, text)
end

return Editor
