-- Recognises a shader by its first statement.
local M = {}

---The offset of the first character that is neither white space nor in a comment.
---@param text string
---@param offset integer
---@return integer
local function skip_trivia(text, offset)
  while true do
    local after = text:match("^%s+()", offset) or text:match("^//[^\n]*()", offset) or text:match("^/%*.-%*/()", offset)
    if not after then
      return offset
    end
    offset = after
  end
end

---Whether the buffer's first statement is "use typeshade".
---@param buffer integer
---@return boolean
function M.starts(buffer)
  local text = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n")
  local _, after = text:match("^([\"'])use typeshade%1()", skip_trivia(text, 1))
  if not after then
    return false
  end
  local next_token = skip_trivia(text, after)
  return next_token > #text or text:sub(next_token, next_token) == ";" or text:sub(after, next_token):find("\n") ~= nil
end

---Changes the filetype of a `.ts` buffer that has gained or lost the directive.
---@param buffer integer
function M.update_filetype(buffer)
  local switches = { typescript = "typeshade", typeshade = "typescript" }
  local other = switches[vim.bo[buffer].filetype]
  if other and other == vim.filetype.match({ buf = buffer }) then
    vim.bo[buffer].filetype = other
  end
end

return M
