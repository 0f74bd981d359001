CXXFLAGS = -O1 -Wall -Werror -MMD -MP
OBJECTS = main.o step.o label.o

app: $(OBJECTS)
	$(CXX) $(OBJECTS) -o $@

-include $(OBJECTS:.o=.d)
