-- The names of entries, from one argument that holds them end to end.
local function namesIn(bytes)
  local names = {}
  for index = 1, #bytes / 16 do names[index] = string.sub(bytes, 16 * index - 15, 16 * index) end
  return names
end
