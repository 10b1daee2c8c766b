-- nvim --clean -l editors/neovim/test/run.lua [WORDS]: runs the tests whose names contain WORDS.
-- .ci/steps/51-neovim installs what they need.
local here = vim.fs.dirname(vim.fs.abspath(arg[0]))
local Editor = dofile(here .. "/editor.lua")

local ran, failed = 0, 0

---@param name string
---@param body fun(editor: test.Editor)
local function test(name, body)
  if not name:find(arg[1] or "", 1, true) then
    return
  end
  local editor = Editor.start()
  local passed, why = xpcall(function()
    body(editor)
    local messages = editor:messages()
    assert(not messages:find("stack traceback", 1, true), messages)
  end, debug.traceback)
  editor:stop()
  ran, failed = ran + 1, failed + (passed and 0 or 1)
  io.write(passed and ("ok    %s\n"):format(name) or ("FAIL  %s\n%s\n"):format(name, why))
  io.flush()
end

for _, suite in ipairs({ "setup", "editing", "code_view", "commands", "seeing" }) do
  dofile(("%s/%s_test.lua"):format(here, suite))(test)
end
io.write(("%d of %d passed in Neovim %s\n"):format(ran - failed, ran, vim.version()))
vim.cmd.cquit({ count = (failed > 0 or ran == 0) and 1 or 0 })
