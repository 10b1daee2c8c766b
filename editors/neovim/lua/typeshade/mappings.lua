-- Looks up the generated code of a place in the source, and the reverse.
local M = {}

---@class typeshade.Mapping
---@field generated lsp.Range
---@field source lsp.Location

---@param first lsp.Position
---@param second lsp.Position
---@return boolean
local function in_order(first, second)
  return first.line < second.line or (first.line == second.line and first.character <= second.character)
end

---@param outer lsp.Range
---@param inner lsp.Range
---@return boolean
local function holds(outer, inner)
  return in_order(outer.start, inner.start) and in_order(inner["end"], outer["end"])
end

---The mappings with the innermost range around a position. There are several when code is generated more than once.
---@param mappings typeshade.Mapping[]
---@param position lsp.Position
---@param range_of fun(mapping: typeshade.Mapping): lsp.Range?
---@return typeshade.Mapping[]
local function innermost(mappings, position, range_of)
  local point = { start = position, ["end"] = position }
  local found, smallest = {}, nil
  for _, mapping in ipairs(mappings) do
    local range = range_of(mapping)
    if range and holds(range, point) and (not smallest or holds(smallest, range)) then
      if not vim.deep_equal(range, smallest) then
        found, smallest = {}, range
      end
      table.insert(found, mapping)
    end
  end
  return found
end

---@param mappings typeshade.Mapping[]
---@param uri string
---@param position lsp.Position
---@return typeshade.Mapping[]
function M.at_source(mappings, uri, position)
  return innermost(mappings, position, function(mapping)
    return mapping.source.uri == uri and mapping.source.range or nil
  end)
end

---@param mappings typeshade.Mapping[]
---@param position lsp.Position
---@return typeshade.Mapping?
function M.at_generated(mappings, position)
  local found = innermost(mappings, position, function(mapping)
    return mapping.generated
  end)
  return found[1]
end

---Spells each URI as Neovim does, which escapes other characters than the server.
---@param mappings typeshade.Mapping[]
function M.respell_uris(mappings)
  local respelled = vim.defaulttable(function(uri)
    -- Neovim calls a buffer with no name "file://", which is no path.
    return uri == "file://" and uri or vim.uri_from_fname(vim.uri_to_fname(uri))
  end)
  for _, mapping in ipairs(mappings) do
    mapping.source.uri = respelled[mapping.source.uri]
  end
end

return M
