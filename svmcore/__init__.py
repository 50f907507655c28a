"""Support vector machines with the dual solved exactly."""
