-- Keeps the cursors of a shader and of its generated code on the same statement.
local mappings = require("typeshade.mappings")

local api = vim.api
local M = {}

---The cursor, where a line's indentation counts as its first statement.
---@param view typeshade.View
---@return lsp.Position
local function cursor(view)
  local position = vim.lsp.util.make_position_params(0, view.encoding).position
  position.character = math.max(position.character, #api.nvim_get_current_line():match("^%s*"))
  return position
end

---@param view typeshade.View
---@param mapping typeshade.Mapping
---@return integer
local function source_buffer(view, mapping)
  local uri = mapping.source.uri
  return uri == vim.uri_from_bufnr(view.source) and view.source or vim.uri_to_bufnr(uri)
end

---@param view typeshade.View
function M.clear(view)
  for buffer in pairs(view.marked) do
    if api.nvim_buf_is_valid(buffer) then
      api.nvim_buf_clear_namespace(buffer, view.namespace, 0, -1)
    end
  end
  view.marked = {}
end

---Marks the lines of the ranges, and puts the cursor of each window of the buffer on the first.
---@param view typeshade.View
---@param buffer integer
---@param ranges lsp.Range[]
local function reveal(view, buffer, ranges)
  local last_line = api.nvim_buf_line_count(buffer) - 1
  view.marked[buffer] = true
  for _, range in ipairs(ranges) do
    api.nvim_buf_set_extmark(buffer, view.namespace, math.min(range.start.line, last_line), 0, {
      end_row = math.min(range["end"].line, last_line),
      line_hl_group = "TypeshadeMapped",
    })
  end
  local row = math.min(ranges[1].start.line, last_line)
  local text = api.nvim_buf_get_lines(buffer, row, row + 1, true)[1]
  local column = vim.str_byteindex(text, view.encoding, ranges[1].start.character, false)
  for _, window in ipairs(api.nvim_tabpage_list_wins(0)) do
    if api.nvim_win_get_buf(window) == buffer then
      api.nvim_win_set_cursor(window, { row + 1, column })
    end
  end
end

---@param view typeshade.View
local function follow_source(view)
  local ranges = vim.tbl_map(function(mapping)
    return mapping.generated
  end, mappings.at_source(view.mappings, vim.uri_from_bufnr(0), cursor(view)))
  if #ranges > 0 then
    reveal(view, view.buffer, ranges)
  end
end

---@param view typeshade.View
local function follow_generated(view)
  local mapping = mappings.at_generated(view.mappings, cursor(view))
  local source = mapping and source_buffer(view, mapping)
  if mapping and source and api.nvim_buf_is_loaded(source) then
    reveal(view, source, { mapping.source.range })
  end
end

---Moves the other side to where the current window's cursor is.
---@param view typeshade.View
function M.follow(view)
  M.clear(view)
  if not api.nvim_buf_is_valid(view.source) then
    return
  elseif api.nvim_get_current_buf() == view.buffer then
    follow_generated(view)
  elseif vim.bo.filetype == "typeshade" then
    follow_source(view)
  end
end

---Goes from the generated code under the cursor to its source, which may be in an imported file.
---@param view typeshade.View
function M.jump_to_source(view)
  local mapping = mappings.at_generated(view.mappings, cursor(view))
  if not mapping then
    require("typeshade.server").notify("this line has no source", vim.log.levels.INFO)
    return
  end
  local source = source_buffer(view, mapping)
  local window = vim.fn.win_findbuf(source)[1] or vim.fn.bufwinid(view.source)
  if window == -1 then
    vim.cmd.split()
  else
    api.nvim_set_current_win(window)
  end
  vim.bo[source].buflisted = true
  vim.cmd.buffer(source)
  reveal(view, source, { mapping.source.range })
  M.follow(view)
end

return M
